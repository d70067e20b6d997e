// From exact geometry to the whole numbers that vanilla stores.
#pragma once

#include "base/geometry.hpp"

namespace bspforge {

// The whole point nearest to `at` among those within half a unit of the line that `at` lies on.
// Points keep their order along the line.
Point snap(const Line& line, Vec at);

// The same line with a direction that fits 16 bits. That is exact unless the line is longer than
// 32,767 units and passes no whole point in between; then its far end is within a unit.
Line storable(const Line& partition);

// A direction in 65,536ths of a turn.
int32_t binary_angle(Point direction);

}  // namespace bspforge
