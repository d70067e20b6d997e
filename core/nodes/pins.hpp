// A pin is a small subtree that puts one single point into another sector. The point lies on the
// edge of a subsector's floor, or in the void beyond it.
#pragma once

#include "nodes/tree.hpp"

namespace bspforge {

// The result of Doom's R_PointOnSide for whole coordinates.
bool is_behind(const Line& partition, Point p);

// The sides of a subsector's segs, except segs of zero length. Those may be far away, and serve
// only to give the subsector its sector.
std::vector<Side> drawn_sides(const Tree& tree, int32_t child, bool closed);

// The path through the tree that R_PointInSubsector takes to a point.
struct Descent {
  std::vector<std::pair<int32_t, bool>> steps;  // each node, and whether it goes on behind
  int32_t child;                                // the subsector

  Descent(const Tree& tree, Point at);
};

// Moves the point into a new subsector without area. That subsector takes its sector from
// `naming_side`, through a seg of zero length at the side's start. This adds five nodes. It does
// nothing if no partition can separate the point from the floor.
void pin(const Map& map, bool closed, Point at, Side naming_side, Tree& tree);

}  // namespace bspforge
