// The hot loop of counting a view: clips a drawseg column by column, with the arithmetic of Doom's
// R_RenderSegLoop.
#pragma once

#include "render_limits/columns.hpp"

namespace bspforge::render_limits {

// The top or bottom edge of a wall on the screen: its row in the first column, and the change from
// one column to the next. Both have kBits of fraction, the engine's HEIGHTBITS.
struct WallEdge {
  static constexpr int kBits = 12;
  uint32_t row, step;

  // `up` rounds its rows up instead of down.
  WallEdge(Fixed height, Fixed scale, Fixed scale_step, bool up)
      : row(minus((kRows / 2 << kBits) + up * ((1 << kBits) - 1), fixed_mul(height >> 4, scale))),
        step(minus(0, fixed_mul(scale_step, height >> 4))) {}

  int32_t at(int32_t columns) const { return int32_t(row + step * columns) >> kBits; }
};

struct Drawseg {
  int32_t first, stop;
  WallEdge top, bottom, back_top, back_bottom;
  // A texture covers the rows from top to back_top, or from back_bottom to bottom.
  bool has_upper, has_lower;
  Columns *ceiling, *floor;  // the visplanes that end at it, if any do
};

// For each column, the last row that is covered from the top and from the bottom: the engine's
// ceilingclip and floorclip.
struct Clipping {
  static constexpr int32_t kLanes = 8;
  std::array<int16_t, kColumns + kLanes> above, below;

  // Gives the visplanes the columns in which they show, and narrows what is left.
  void add(const Drawseg& drawseg);
};

}  // namespace bspforge::render_limits
