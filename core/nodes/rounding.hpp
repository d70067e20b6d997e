// From exact geometry to the numbers that lumps store.
#pragma once

#include "base/geometry.hpp"

namespace bspforge {

// The grid point nearest to `at`, among those within half a step of the line that `at` lies on.
// Points keep their order along the line.
Point snap(const Line& line, Vec at, int32_t grid_step);

// To the engines' 16.16 fixed point.
inline Point to_fixed(Point p) { return p * (1 << (16 - kFractionBits)); }
inline Point from_fixed(Point p) {
  return {p.x >> (16 - kFractionBits), p.y >> (16 - kFractionBits)};
}

// The same line in 16.16, with a direction short enough to store. That is exact unless a whole line
// is longer than 32,767 units and passes no whole point in between; then its far end is off by less
// than a unit.
Line storable(const Line& partition, int32_t grid_step);

// A stored partition as a Line again. A fractional one's direction loses its last bits.
inline Line from_stored(const Line& partition) {
  return {from_fixed(partition.from), from_fixed(partition.delta)};
}

// A direction in 65,536ths of a turn.
int32_t binary_angle(Point direction);

}  // namespace bspforge
