// Carries a plan out: the segs, subsectors and nodes as an engine reads them.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "base/rows.hpp"
#include "nodes/search.hpp"
#include "survey/homes.hpp"

namespace bspforge {

// Every record is a row of int32_t, in the order of its fields in vanilla's lump. Vertices and
// partitions have 16 bits of fraction.
struct Tree {
  static constexpr int32_t kSubsector = std::numeric_limits<int32_t>::min();

  // In a closed tree a seg ends where the next begins, so `to` holds its partner instead. Either
  // that or its linedef may be kNone, and it has no angle or offset.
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

// What the format that the tree is for can hold.
struct Finish {
  bool fractional;  // added vertices are not rounded to whole units
  bool closed;      // GL nodes, which are fractional
  bool own_angles;  // a seg's angle is that of its rounded ends
};

// What all the trees of one map grow from.
struct Soil {
  const Map& map;
  Homes homes;
  Finish finish;
  std::vector<Side> witness;  // for each sector, one of its sides
  Box bounds;

  Soil(const Map& source, const Survey& survey, const Finish& wanted, const Pool& pool);
};

// For each step of a plan, the child that it became, if any.
using Growth = std::vector<std::optional<int32_t>>;

// The edges may be those of a subtree. The tree is empty if none of them gets a seg.
Tree grow_tree(const Soil& soil, Edges edges, const Plan& plan, const Pool& pool,
               Growth* growth = nullptr);

// Of a whole map. Throws Unbuildable if it would be empty.
Tree grow_tree(const Soup& soup, const Plan& plan, const Survey& survey, const Finish& finish,
               const Pool& pool);

}  // namespace bspforge
