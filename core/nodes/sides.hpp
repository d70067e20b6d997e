// Which side of a partition a computed point is on.
#pragma once

#include "base/geometry.hpp"

namespace bspforge {

// Far above the error of a crossing, and far below the step between two Points.
inline constexpr double kTolerance = 0x1p-28;

// A result of Line::side within this margin may be rounding error. A whole vertex is either on a
// whole line or at least 1e-5 from it, so in a map with whole coordinates such a point is on the
// line.
inline double margin_of(const Line& line) {
  const Vec delta = to_vec(line.delta);
  return (std::abs(delta.x) + std::abs(delta.y)) * kTolerance;
}

// Decides the side of a point that is within the margin of `line` and lies on the line `own`: 1 in
// front, -1 behind, 0 on it. Editors round fractions, which leaves lines that stay within the
// margin of each other over a visible length. Their crossing is still well-conditioned, so the
// point is compared with that.
inline int fine_side(const Line& line, Vec point, const Line& own) {
  const auto sign = [](auto value) { return (value > 0) - (value < 0); };
  const int64_t turn = cross(own.delta, line.delta);
  if (turn == 0) return sign(line.side(own.from));
  const Vec gap = point - own.crossing(line);
  if (std::abs(gap.x) + std::abs(gap.y) < kTolerance) return 0;
  return sign(turn) * sign(gap.x * own.delta.x + gap.y * own.delta.y);
}

}  // namespace bspforge
