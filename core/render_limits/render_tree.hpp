// A tree as the renderer walks it.
#pragma once

#include "nodes/tree.hpp"
#include "render_limits/surfaces.hpp"

namespace bspforge::render_limits {

struct RenderTree {
  struct Seg {
    Position from, to;
    Angle normal;
    Sidedef sidedef;
  };
  struct Subsector {
    int32_t first, count, sector;
  };
  struct Bounds {
    Fixed top, bottom, left, right;
  };
  struct Node {
    Position from, delta;
    std::array<Bounds, 2> bounds;
    std::array<int32_t, 2> children;  // as in Tree

    bool is_behind(Position p) const;
  };

  std::vector<Seg> segs;
  std::vector<Subsector> subsectors;
  std::vector<Node> nodes;

  // The tree must be complete, and not of GL nodes. Throws std::out_of_range if it names what is
  // not there.
  RenderTree(const Surfaces& surfaces, const Tree& tree);

  int32_t root() const { return nodes.empty() ? Tree::kSubsector : int32_t(nodes.size() - 1); }
  const Subsector& subsector_at(Position p) const;
};

}  // namespace bspforge::render_limits
