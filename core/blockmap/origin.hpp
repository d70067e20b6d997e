// Finds the grid origin that gives the smallest blockmap.
#pragma once

#include <span>

#include "base/context.hpp"
#include "base/geometry.hpp"

namespace bspforge {

// A shift is how far the origin lies west or south of the lines' bounding box: 0 to 127. Every
// south shift is tried with each of the given west ones, and the first wins a tie.
Point best_shift(std::span<const Line> lines, const Box& bounds,
                 std::span<const int32_t> west_shifts, const Context& context);

}  // namespace bspforge
