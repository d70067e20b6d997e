// Carries a plan out: the segs, subsectors and nodes as an engine reads them.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "nodes/search.hpp"

namespace bspforge {

// Every record is a row of int32_t, in the order of its fields in vanilla's lump. Vertices and
// partitions have 16 bits of fraction.
struct Tree {
  static constexpr int32_t kSubsector = std::numeric_limits<int32_t>::min();

  // In a closed tree a seg ends where the next begins, so `to` holds its partner instead. Either
  // that or its linedef may be kNone, and it has no angle or offset.
  struct Seg {
    int32_t from, to, angle, linedef, back, offset;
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

  std::vector<CutGuard> cut_guards;
  std::vector<Point> vertices;  // the added ones, numbered after the map's own
  std::vector<Seg> segs;
  std::vector<Subsector> subsectors;
  std::vector<Node> nodes;  // the root is last
};

// What the format that the tree is for can hold.
struct Finish {
  bool fractional;  // added vertices are not rounded to whole units
  bool closed;      // GL nodes, which are fractional
  bool own_angles;  // a seg's angle is that of its rounded ends
};

// What all the trees of one map grow from.
struct Soil {
  const Map& map;
  std::vector<int32_t> home;  // see Faces
  Finish finish;
  std::vector<Side> witness;  // for each sector, one of its sides
  Box bounds;

  Soil(const Map& source, std::vector<int32_t> homes, const Finish& wanted);
};

// For each step of a plan, the child that it became, if any.
using Growth = std::vector<std::optional<int32_t>>;

// The edges may be those of a subtree. The tree is empty if none of them gets a seg.
Tree grow_tree(const Soil& soil, Edges edges, const Plan& plan, const Pool& pool,
               Growth* growth = nullptr);

// Of a whole map. Throws Unbuildable if it would be empty.
Tree grow_tree(const Soup& soup, const Plan& plan, std::span<const int32_t> home,
               const Finish& finish, const Pool& pool);

}  // namespace bspforge
