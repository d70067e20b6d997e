// Carries a plan out: the segs, subsectors and nodes as an engine reads them.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "nodes/search.hpp"

namespace bspforge {

// Every record is a row of int32_t, in the order of its lump's fields.
struct Tree {
  static constexpr int32_t kSubsector = std::numeric_limits<int32_t>::min();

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

  std::vector<Point> vertices;  // the added ones, numbered after the map's own
  std::vector<Seg> segs;
  std::vector<Subsector> subsectors;
  std::vector<Node> nodes;  // the root is last
};

// `home` is Faces::home. With `own_angles` a seg's angle is that of its rounded ends.
Tree grow_tree(const Soup& soup, const Plan& plan, std::span<const int32_t> home, bool own_angles,
               const Pool& pool);

}  // namespace bspforge
