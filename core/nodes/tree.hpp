// The segs, subsectors and nodes as an engine reads them.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "base/map.hpp"
#include "base/rows.hpp"

namespace bspforge {

// Every record is a row of int32_t, in the order of its fields in vanilla's lump. Vertices and
// partitions have 16 bits of fraction.
struct Tree {
  static constexpr int32_t kSubsector = std::numeric_limits<int32_t>::min();

  // In a closed tree (GL nodes) a seg ends where the next begins, so `to` holds its partner seg
  // instead. The partner and the linedef may each be kNone, and the angle and offset are unused.
  struct Seg {
    int32_t from, to, angle, linedef, back, offset;

    Side side() const { return 2 * linedef + back; }
  };
  struct Subsector {
    int32_t count, first;
  };
  struct Bounds {
    int32_t top, bottom, left, right;
  };
  struct Node {
    Line partition;
    std::array<Bounds, 2> bounds;
    std::array<int32_t, 2> children;  // a node's number, or kSubsector | a subsector's
  };
  struct CutGuard {
    int32_t sector;
    Point at;  // in map units
  };
  struct Thing {
    Point at;  // in map units
    int32_t sector;
  };

  std::vector<CutGuard> cut_guards;
  std::vector<Thing> undecided;  // on a vertex or a wall, or in the void
  std::vector<Point> vertices;   // the added ones, numbered after the map's own
  std::vector<Seg> segs;
  std::vector<Subsector> subsectors;
  std::vector<Node> nodes;  // the root is last

  int32_t root() const { return nodes.empty() ? kSubsector : int32_t(nodes.size() - 1); }
  std::span<const Seg> segs_of(int32_t child) const {
    const auto [count, first] = subsectors[child & ~kSubsector];
    return std::span(segs).subspan(first, count);
  }
};

template <typename Bytes>
Tree tree_of(const Bytes& segs, const Bytes& subsectors, const Bytes& nodes) {
  Tree tree;
  tree.segs = rows_of<Tree::Seg>(segs);
  tree.subsectors = rows_of<Tree::Subsector>(subsectors);
  tree.nodes = rows_of<Tree::Node>(nodes);
  return tree;
}

inline Tree::Bounds bounds_of(const Box& box) {
  const Box b = in_units(box);
  return {std::min(b.high.y, 32767), b.low.y, b.low.x, std::min(b.high.x, 32767)};
}

}  // namespace bspforge
