#include "nodes/rounding.hpp"

#include <numbers>

namespace bspforge {
namespace {

// snap_to_whole and shortened work in whole map units.
Point snap_to_whole(const Line& line, Vec at) {
  const Point corner{int32_t(std::floor(at.x)), int32_t(std::floor(at.y))};
  Point best = corner;
  double best_distance = 4;
  for (Point step : {Point{0, 0}, Point{1, 0}, Point{0, 1}, Point{1, 1}}) {
    const Point p = corner + step;
    const int64_t off_line = line.side(p);
    const Vec error{p.x - at.x, p.y - at.y};
    const double distance = error.x * error.x + error.y * error.y;
    if (4 * off_line * off_line > dot(line.delta, line.delta) || distance >= best_distance)
      continue;
    best = p;
    best_distance = distance;
  }
  return best;
}

Point shortened(Point delta) {
  constexpr int32_t kLongest = 32767;
  const int32_t extent = std::max(std::abs(delta.x), std::abs(delta.y));
  Point best;
  double best_error = std::numeric_limits<double>::max();
  for (int32_t size = kLongest; size > 0 && best_error > 0; --size) {
    const auto scaled = [&](int32_t v) { return int32_t(std::lround(double(v) * size / extent)); };
    const Point shorter{scaled(delta.x), scaled(delta.y)};
    const double error = double(std::abs(cross(delta, shorter))) / size;
    if (error >= best_error) continue;
    best = shorter;
    best_error = error;
  }
  return best;
}

}  // namespace

Point snap(const Line& line, Vec at, int32_t grid_step) {
  return grid_step == kUnit ? snap_to_whole(in_units(line), at) * kUnit : nearest(at);
}

Line storable(const Line& partition, int32_t grid_step) {
  // A cut near the edge of the map, once turned round, may start past the range of coordinates.
  const auto is_in_range = [](int32_t v) { return v >= -32768 * kUnit && v < 32768 * kUnit; };
  const bool fits = is_in_range(partition.from.x) && is_in_range(partition.from.y);
  const Point from = to_fixed(fits ? partition.from : partition.to());
  Point delta = partition.delta;
  if (grid_step == kUnit) {
    if (!fits_16_bits(delta)) delta = shortened(in_units(delta)) * kUnit;
    return {from, to_fixed(delta)};
  }
  // Some engines' side tests drop the fraction of a direction, so it is scaled up until that hardly
  // matters.
  while (length(delta) < 4096) delta = delta * 2;
  return {from, fits_16_bits(delta) ? to_fixed(delta) : delta};
}

int32_t binary_angle(Point direction) {
  return int32_t(std::lround(std::atan2(direction.y, direction.x) * (0x8000 / std::numbers::pi))) &
         0xFFFF;
}

}  // namespace bspforge
