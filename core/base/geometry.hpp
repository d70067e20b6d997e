// Points, lines and boxes. Map coordinates have 17 bits, so their cross products are exact in both
// int64_t and double.
#pragma once

#include <algorithm>
#include <cmath>
#include <compare>
#include <cstdint>
#include <limits>

namespace bspforge {

struct Point {
  int32_t x = 0, y = 0;
  friend auto operator<=>(Point, Point) = default;
  friend Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
  friend Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
  Point operator-() const { return {-x, -y}; }
};

// A position that need not be whole: where two lines cross.
struct Vec {
  double x, y;
  friend Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y}; }
};

inline Vec to_vec(Point p) { return {double(p.x), double(p.y)}; }
inline bool is_whole(Vec p) { return p.x == double(int32_t(p.x)) && p.y == double(int32_t(p.y)); }
inline bool fits_16_bits(Point d) { return std::max(std::abs(d.x), std::abs(d.y)) <= 32767; }
inline int64_t cross(Point a, Point b) { return int64_t{a.x} * b.y - int64_t{a.y} * b.x; }
inline int64_t dot(Point a, Point b) { return int64_t{a.x} * b.x + int64_t{a.y} * b.y; }
inline double length(Point d) { return std::sqrt(double(dot(d, d))); }

// Whether a direction's angle lies in [0, 180) degrees.
inline bool points_up(Point d) { return d.y > 0 || (d.y == 0 && d.x > 0); }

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
  double side(Vec p) const { return (p.x - from.x) * delta.y - (p.y - from.y) * delta.x; }

  // Where this line meets another that is not parallel to it.
  Vec crossing(const Line& other) const {
    const double reach = double(other.side(from)), rate = double(cross(other.delta, delta));
    return {from.x + delta.x * reach / rate, from.y + delta.y * reach / rate};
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
    return low.x <= other.high.x && other.low.x <= high.x && low.y <= other.high.y &&
           other.low.y <= high.y;
  }
};

inline Box box_of(const Line& line) {
  Box box{line.from, line.from};
  box.add(line.to());
  return box;
}

}  // namespace bspforge
