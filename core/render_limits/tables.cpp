#include "render_limits/tables.hpp"

#include <algorithm>
#include <cmath>

namespace bspforge::render_limits {
namespace {

// With this value of pi, and single precision in these places, the tables equal the engine's
// finesine, finetangent and tantoangle.
constexpr double kPi = 3.141592657;

double radians(double fine) { return float((fine + 0.5) * kPi * 2 / 8192); }

Fixed tangent(int32_t fine) { return Fixed(float(std::tan(radians(fine - 2048)) * kOne)); }

}  // namespace

ViewTables::ViewTables() {
  for (uint32_t i = 0; i < kFineTurn; ++i) sines_[i] = Fixed(std::sin(radians(i)) * kOne);
  for (uint32_t i = 0; i <= kSlopes; ++i) {
    arctangents_[i] = Angle(float(std::atan(double(i) / kSlopes) / (2 * kPi)) * 0x1p32);
  }
  // The mapping between angles and columns is that of R_InitTextureMapping.
  constexpr Fixed kCentre = kColumns / 2 * kOne;
  const Fixed focus = fixed_div(kCentre, tangent(3072));
  for (int32_t i = 0; i < std::ssize(columns_); ++i) {
    const Fixed offset = fixed_mul(std::clamp(tangent(i), -2 * kOne, 2 * kOne), focus);
    columns_[i] = int16_t(std::clamp((kCentre - offset + kOne - 1) >> 16, -1, kColumns + 1));
  }
  for (int32_t x = 0; x <= kColumns; ++x) {
    const auto first = std::ranges::partition_point(columns_, [x](int c) { return c > x; });
    rays_[x] = (Angle(first - columns_.begin()) << kFine) - kQuarter;
  }
  for (int16_t& column : columns_) column = std::clamp<int16_t>(column, 0, kColumns);
}

Fixed ViewTables::distance(Fixed dx, Fixed dy) const {
  const uint32_t a = std::min<uint32_t>(magnitude(dx), INT32_MAX),
                 b = std::min<uint32_t>(magnitude(dy), INT32_MAX);
  const Fixed run = Fixed(std::max(a, b)), rise = Fixed(std::min(a, b));
  if (run == 0) return 0;
  return fixed_div(run, sine(arctangents_[fixed_div(rise, run) >> 5] + kQuarter));
}

}  // namespace bspforge::render_limits
