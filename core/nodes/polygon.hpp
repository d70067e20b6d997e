// The convex region of a node or subsector.
#pragma once

#include <vector>

#include "base/geometry.hpp"

namespace bspforge {

struct Corner {
  Vec at;
  Line onward;  // the line that leads to the next corner, with the inside in front
};

// Clockwise; empty if it has no area. Corners come from exact lines, so errors do not add up.
using Polygon = std::vector<Corner>;

Polygon polygon_of(const Box& box);

// The part that is in front of a line.
Polygon clipped(const Polygon& polygon, const Line& line);

}  // namespace bspforge
