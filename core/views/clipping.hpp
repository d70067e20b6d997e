// The hot loop of counting a view: a drawseg's way across the columns.
#pragma once

#include "views/columns.hpp"

namespace bspforge::views {

// A level edge of a wall on the screen: its row in the first column, and from one to the next.
struct Rim {
  static constexpr int kBits = 12;
  uint32_t row, step;

  // `up` rounds its rows up instead of down.
  Rim(Fixed height, Fixed scale, Fixed scale_step, bool up)
      : row(minus((kRows / 2 << kBits) + up * ((1 << kBits) - 1), times(height >> 4, scale))),
        step(minus(0, times(scale_step, height >> 4))) {}

  int32_t at(int32_t columns) const { return int32_t(row + step * columns) >> kBits; }
};

struct Drawseg {
  int32_t first, stop;
  Rim top, bottom, lintel, sill;
  bool has_upper, has_lower;  // a texture covers the rows from top to lintel, or sill to bottom
  Columns *ceiling, *floor;   // the visplanes that end at it, if any do
};

// For each column, the last row that is covered from the top and from the bottom.
struct Clipping {
  static constexpr int32_t kLanes = 8;
  std::array<int16_t, kColumns + kLanes> above, below;

  // Gives the visplanes the columns in which they show, and narrows what is left.
  void add(const Drawseg& drawseg);
};

}  // namespace bspforge::views
