// Vanilla Doom's fixed-point arithmetic and tables for a view of 320 by 200. A single column can
// decide whether the game exits, so every rounding and overflow matches the engine's. fixed_mul and
// fixed_div follow its FixedMul and FixedDiv.
#pragma once

#include <array>
#include <cstdint>

namespace bspforge::render_limits {

using Fixed = int32_t;   // 16.16
using Angle = uint32_t;  // a whole turn is 2^32

inline constexpr int32_t kColumns = 320, kRows = 200;
inline constexpr Fixed kOne = 1 << 16;
inline constexpr Angle kQuarter = 1u << 30, kHalf = 1u << 31;

inline Fixed minus(Fixed a, Fixed b) { return Fixed(uint32_t(a) - uint32_t(b)); }
inline Fixed fixed_mul(Fixed a, Fixed b) { return Fixed(int64_t{a} * b >> 16); }
inline uint32_t magnitude(Fixed a) { return a < 0 ? 0 - uint32_t(a) : uint32_t(a); }

inline Fixed fixed_div(Fixed a, Fixed b) {
  if (magnitude(a) >> 14 >= magnitude(b)) return (a ^ b) < 0 ? INT32_MIN : INT32_MAX;
  return Fixed(int64_t{a} * kOne / b);
}

class ViewTables {
 public:
  ViewTables();

  Fixed sine(Angle angle) const { return sines_[angle >> kFine]; }

  // The angle from the eye to a point at this offset, as R_PointToAngle and SlopeDiv compute it.
  Angle point_to_angle(Fixed dx, Fixed dy) const {
    // Each octant measures its angle from one axis. Most of those that measure clockwise start one
    // unit short of it.
    static constexpr Angle kAxes[] = {0,         kQuarter - 1, 0,     3 * kQuarter,
                                      kHalf - 1, kQuarter,     kHalf, 3 * kQuarter - 1};
    const uint32_t across = magnitude(dx), up = magnitude(dy);
    if (!(across | up)) return 0;
    const bool west = dx < 0, south = dy < 0, steep = across <= up;
    const uint32_t rise = steep ? across : up, run = steep ? up : across;
    const uint32_t slope = run < 512 ? kSlopes : (rise << 3) / (run >> 8);
    const Angle turn = arctangents_[slope < kSlopes ? slope : kSlopes];
    return kAxes[4 * west + 2 * south + steep] + (west ^ south ^ steep ? 0 - turn : turn);
  }

  // The distance to a point at this offset, as R_PointToDist computes it.
  Fixed distance(Fixed dx, Fixed dy) const;

  // These angles are measured leftward from straight ahead. The three are the engine's clipangle,
  // xtoviewangle and viewangletox.
  Angle half_field() const { return ray(0); }
  Angle ray(int32_t column) const { return rays_[column]; }
  int32_t column(Angle angle) const { return columns_[(angle + kQuarter) >> kFine]; }

 private:
  static constexpr int kFine = 19;
  static constexpr uint32_t kFineTurn = 8192, kSlopes = 2048;

  std::array<Fixed, kFineTurn> sines_;
  std::array<Angle, kSlopes + 1> arctangents_;
  std::array<int16_t, kFineTurn / 2> columns_;
  std::array<Angle, kColumns + 1> rays_;
};

}  // namespace bspforge::render_limits
