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
    int32_t run = kNone;  // the one with all its segs, if it has many
  };
  struct Bounds {
    Fixed top, bottom, left, right;
  };
  // Consecutive segs of a subsector. Its two halves follow it, unless it is short.
  struct Run {
    static constexpr int32_t kShort = 4;

    Bounds bounds;
    int32_t first, count;
    int32_t after;  // the next run that is no part of this one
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
  std::vector<Run> runs;

  // The tree must be complete, and not of GL nodes. Throws std::out_of_range if it names what is
  // not there.
  RenderTree(const Surfaces& surfaces, const Tree& tree);

  int32_t root() const { return nodes.empty() ? Tree::kSubsector : int32_t(nodes.size() - 1); }
  const Subsector& subsector_at(Position p) const;

 private:
  Bounds add_run(int32_t first, int32_t count);
};

}  // namespace bspforge::render_limits
