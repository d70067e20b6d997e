// Points, lines and boxes. Coordinates are fixed-point numbers, as fine as they can be while the
// cross product of two differences is exact in int64_t. Between whole coordinates, which have 17
// significant bits, it is exact in double too.
#pragma once

#include <algorithm>
#include <cmath>
#include <compare>
#include <cstdint>
#include <limits>
#include <numbers>
#include <numeric>

namespace bspforge {

inline constexpr int32_t kFractionBits = 14, kUnit = 1 << kFractionBits;

struct Point {
  int32_t x = 0, y = 0;  // kUnit to a map unit
  friend auto operator<=>(Point, Point) = default;
  friend Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
  friend Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
  friend Point operator*(Point a, int32_t factor) { return {a.x * factor, a.y * factor}; }
  Point operator-() const { return {-x, -y}; }
};

// A position in map units, not rounded: where two lines cross.
struct Vec {
  double x, y;
  friend Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y}; }
};

inline Vec to_vec(Point p) { return {p.x * (1.0 / kUnit), p.y * (1.0 / kUnit)}; }

// In whole map units, rounded down.
inline Point in_units(Point p) { return {p.x >> kFractionBits, p.y >> kFractionBits}; }

// Rounds toward zero onto a grid. A grid step is kUnit for whole coordinates, or 1 for fractional
// ones.
inline Point truncated(Vec p, int32_t grid_step) {
  const double steps = kUnit / grid_step;
  return Point{int32_t(p.x * steps), int32_t(p.y * steps)} * grid_step;
}

// The nearest Point. Crossings that differ only in their last bits give the same one.
inline Point nearest(Vec at) {
  // Crossings often lie at exact halves, but hardly ever at this threshold.
  constexpr double kHalf = 0.5 + 1e-3 / std::numbers::pi;
  return {int32_t(std::floor(at.x * kUnit + kHalf)), int32_t(std::floor(at.y * kUnit + kHalf))};
}

inline bool is_on_grid(Point p, int32_t grid_step) { return ((p.x | p.y) & (grid_step - 1)) == 0; }
inline bool is_whole(Vec p) { return p.x == double(int32_t(p.x)) && p.y == double(int32_t(p.y)); }
inline bool fits_16_bits(Point d) {
  return std::max(std::abs(d.x), std::abs(d.y)) <= 32767 * kUnit;
}
inline int64_t cross(Point a, Point b) { return int64_t{a.x} * b.y - int64_t{a.y} * b.x; }
inline int64_t dot(Point a, Point b) { return int64_t{a.x} * b.x + int64_t{a.y} * b.y; }

// In map units.
inline double length(Point d) { return std::sqrt(double(dot(d, d))) / kUnit; }

// Whether a direction's angle lies in [0, 180) degrees.
inline bool points_up(Point d) { return (d.y > 0) | ((d.y == 0) & (d.x > 0)); }

// Orders directions anticlockwise from east.
inline std::strong_ordering compare_angles(Point a, Point b) {
  if (points_up(a) != points_up(b)) return points_up(b) <=> points_up(a);
  return 0 <=> cross(a, b);
}

// A directed line. As in the engine, its front is its right-hand side.
struct Line {
  Point from, delta;
  friend bool operator==(const Line&, const Line&) = default;

  Point to() const { return from + delta; }
  Line reversed() const { return {to(), -delta}; }

  // The distance from the line times the length of delta: positive in front, negative behind.
  int64_t side(Point p) const { return cross(p - from, delta); }
  double side(Vec p) const {
    const Vec offset = p - to_vec(from), direction = to_vec(delta);
    return offset.x * direction.y - offset.y * direction.x;
  }

  // Where this line meets another that is not parallel to it.
  Vec crossing(const Line& other) const {
    const double reach = double(other.side(from)), rate = double(cross(other.delta, delta));
    return {(from.x + delta.x * reach / rate) / kUnit, (from.y + delta.y * reach / rate) / kUnit};
  }
};

// Whether a point lies on a line, between its ends.
inline bool is_within(const Line& line, Point p) {
  return line.side(p) == 0 && dot(p - line.from, p - line.to()) < 0;
}

// Whether a line's ends are on opposite sides of another's infinite line.
inline bool straddles(const Line& line, const Line& other) {
  const int64_t a = other.side(line.from), b = other.side(line.to());
  return (a < 0 && b > 0) || (a > 0 && b < 0);
}

inline bool crosses(const Line& a, const Line& b) { return straddles(a, b) && straddles(b, a); }

inline Line in_units(const Line& line) { return {in_units(line.from), in_units(line.delta)}; }

// Identifies an infinite line: two directed lines have equal keys exactly if they are collinear.
struct LineKey {
  Point direction;  // upward, in lowest terms
  int64_t offset;
  friend auto operator<=>(const LineKey&, const LineKey&) = default;

  explicit LineKey(const Line& line) {
    const int32_t steps = std::gcd(line.delta.x, line.delta.y) * (points_up(line.delta) ? 1 : -1);
    direction = {line.delta.x / steps, line.delta.y / steps};
    offset = cross(line.from, direction);
  }
};

struct Box {
  Point low{std::numeric_limits<int32_t>::max(), std::numeric_limits<int32_t>::max()};
  Point high{std::numeric_limits<int32_t>::min(), std::numeric_limits<int32_t>::min()};

  void add(const Box& other) {
    low = {std::min(low.x, other.low.x), std::min(low.y, other.low.y)};
    high = {std::max(high.x, other.high.x), std::max(high.y, other.high.y)};
  }
  void add(Point p) { add(Box{p, p}); }
  bool touches(const Box& other) const {
    return (low.x <= other.high.x) & (other.low.x <= high.x) & (low.y <= other.high.y) &
           (other.low.y <= high.y);
  }
};

// The whole map units around a box.
inline Box in_units(const Box& box) {
  return {in_units(box.low), in_units(box.high + Point{kUnit - 1, kUnit - 1})};
}

inline Box box_of(const Line& line) {
  Box box{line.from, line.from};
  box.add(line.to());
  return box;
}

// Whether the infinite line has corners of the box on both its sides.
inline bool passes_through(const Line& line, const Box& box) {
  const auto [low, high] =
      std::minmax({line.side(box.low), line.side(box.high), line.side(Point{box.low.x, box.high.y}),
                   line.side(Point{box.high.x, box.low.y})});
  return low < 0 && high > 0;
}

}  // namespace bspforge
