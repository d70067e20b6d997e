// Which side of a partition a computed point is on.
#pragma once

#include "base/geometry.hpp"

namespace bspforge {

// Far above the error of a crossing, and far below the step between two Points.
inline constexpr double kBlur = 0x1p-28;

// Within this, Line::side does not tell. A whole vertex is on a whole line or at least 1e-5 from
// it, so in a whole map such a point is on the line.
inline double margin_of(const Line& line) {
  const Vec delta = to_vec(line.delta);
  return (std::abs(delta.x) + std::abs(delta.y)) * kBlur;
}

// 1 in front, -1 behind or 0, for a point within the margin that lies on the line `own`. Editors
// round fractions, which leaves lines that part by less than the margin over a visible length; but
// where two lines cross is known well at any angle.
inline int fine_side(const Line& line, Vec point, const Line& own) {
  const auto sign = [](auto value) { return (value > 0) - (value < 0); };
  const int64_t turn = cross(own.delta, line.delta);
  if (turn == 0) return sign(line.side(own.from));
  const Vec gap = point - own.crossing(line);
  if (std::abs(gap.x) + std::abs(gap.y) < kBlur) return 0;
  return sign(turn) * sign(gap.x * own.delta.x + gap.y * own.delta.y);
}

}  // namespace bspforge
