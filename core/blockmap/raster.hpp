// Which blocks a linedef passes through.
#pragma once

#include "base/geometry.hpp"

namespace bspforge {

inline constexpr int32_t kBlockShift = 7, kBlockSize = 1 << kBlockShift;

// Calls visit(column, lowest y, highest y) for each column of blocks that the line reaches, with
// all three counted from `origin`. A block owns its west and south edges, as in the engine.
template <typename Visit>
void for_each_column(const Line& line, Point origin, Visit visit) {
  const Line eastward = line.delta.x < 0 ? line.reversed() : line;
  const Point start = eastward.from - origin, delta = eastward.delta;
  const int32_t last = (start.x + delta.x) >> kBlockShift;
  int32_t entry = start.y;
  for (int32_t column = start.x >> kBlockShift; column <= last; ++column) {
    int32_t exit = start.y + delta.y, top = exit;
    if (column < last && delta.y != 0) {
      const int64_t run = (column + 1) * kBlockSize - start.x;
      const int64_t height = int64_t{start.y} * delta.x + run * delta.y;  // times delta.x
      exit = int32_t(height / delta.x);
      top = int32_t((height - 1) / delta.x);  // the point on the edge belongs to the next column
    }
    visit(column, std::min(entry, exit), std::max(entry, top));
    entry = exit;
  }
}

}  // namespace bspforge
