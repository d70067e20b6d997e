// Finds the grid origin that gives the smallest blockmap.
#pragma once

#include <span>
#include <vector>

#include "base/context.hpp"
#include "base/geometry.hpp"

namespace bspforge {

// A shift is how far the origin lies west or south of the lines' bounding box: 0 to 127.
struct Shifts {
  std::vector<int32_t> west, south;  // every pair is tried; if `west` is empty, promising_west is
};

// The best west shift for the south shift that is best without one. The two shifts act almost
// independently, so this finds nearly as much as trying every pair.
int32_t promising_west(std::span<const Line> lines, const Box& bounds, int32_t list_overhead,
                       const Pool& pool);

// The `count` shifts that give the smallest blockmaps with equal lists shared, smallest first. A
// list takes `list_overhead` words besides its members. A shift that would leave the coordinate
// range is clamped.
std::vector<Point> best_shifts(std::span<const Line> lines, const Box& bounds, const Shifts& shifts,
                               int32_t list_overhead, size_t count, const Context& context);

}  // namespace bspforge
