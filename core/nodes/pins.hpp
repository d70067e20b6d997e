// Gives a single point at the edge of a subsector's floor, or in the void beyond it, another
// sector.
#pragma once

#include "nodes/tree.hpp"

namespace bspforge {

// R_PointOnSide, for whole numbers.
bool is_behind(const Line& partition, Point p);

// The sides on which a subsector has a seg with a length. One without may only name the sector,
// from far away.
std::vector<Side> drawn_sides(const Tree& tree, int32_t child, bool closed);

// The way that an engine takes to a point.
struct Descent {
  std::vector<std::pair<int32_t, bool>> steps;  // each node, and whether it goes on behind
  int32_t child;                                // the subsector

  Descent(const Tree& tree, Point at);
};

// Cuts the point off its subsector, in a cell without area whose seg has no length and is at
// the start of `witness`. It takes five more nodes, and does nothing where no partition can do
// that.
void pin(const Map& map, bool closed, Point at, Side witness, Tree& tree);

}  // namespace bspforge
