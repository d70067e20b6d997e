// The tree through which sight is followed. It is a BSP tree whose nodes are gathered eight
// branches at a time, so that one step tests eight boxes side by side.
#pragma once

#include <vector>

#include "base/context.hpp"
#include "base/map.hpp"
#include "nodes/search.hpp"
#include "survey/faces.hpp"

namespace bspforge {

struct SightTree {
  static constexpr size_t kWidth = 8;

  struct Seg {
    Line line;
    Vec from, to;
    Side side;
    int32_t sector;
    bool blocks;
  };
  struct SectorWord {
    size_t index;
    uint64_t bits;
  };
  struct Branch {
    int32_t first, last;  // its segs; or, with last == kNone, its node
    // Its sectors, as a range of `sector_words`. That is empty if the branch has a wall.
    int32_t first_word, last_word;
  };
  // Seen from behind the line, the branches on its two sides change places.
  struct Partition {
    Line line;
    uint64_t moves;  // how far each branch then moves in the order, a byte for each
  };
  struct Node {
    float low_x[kWidth], low_y[kWidth], high_x[kWidth], high_y[kWidth];  // around each branch
    Partition partitions[kWidth - 1];
    Branch branches[kWidth];  // those in front of each partition first
    size_t count;
  };

  // `with_backs` includes the backs of one-sided walls. They are needed where sight can pass into
  // the void. `plan` is that of the map's own tree, which saves making one, or empty.
  SightTree(const Map& map, const Faces& faces, bool with_backs, const Plan& plan,
            const Context& context);

  std::vector<Seg> segs;
  std::vector<Node> nodes;  // the root is last
  std::vector<SectorWord> sector_words;
};

}  // namespace bspforge
