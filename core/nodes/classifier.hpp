// The exact test of an edge against a partition.
#pragma once

#include "nodes/edge.hpp"
#include "nodes/sides.hpp"

namespace bspforge {

inline uint8_t swapped(uint8_t sides) { return uint8_t(sides >> 1 | (sides & 1) << 1); }

// Tells which sides of a partition an edge reaches; none if it lies along it.
class Classifier {
 public:
  Classifier(const Line& line, const Map& map)
      : line_(line),
        map_(map),
        from_(to_vec(line.from)),
        delta_(to_vec(line.delta)),
        margin_(margin_of(line)),
        fractional_(map.grid_step != kUnit) {}

  uint8_t reach(const Edge& edge) const {
    if (fractional_) [[unlikely]]
      return fine_reach(edge);
    return reach(distance(edge.a), distance(edge.b));
  }

  // For an edge along the partition: the sides of the partition that its segs face.
  uint8_t faces(const Edge& edge) const {
    return agrees(edge) ? uint8_t(edge.sides) : swapped(edge.sides);
  }

  bool agrees(const Edge& edge) const {
    return (edge.b.x - edge.a.x) * delta_.x + (edge.b.y - edge.a.y) * delta_.y > 0;
  }

  double side(Vec end, const Edge& edge) const {
    if (!fractional_ || std::abs(distance(end)) > margin_) return distance(end);
    return 2 * margin_ * fine_side(line_, end, map_.linedefs[edge.side >> 1].line);
  }

  struct Cut {
    Vec at;
    bool starts_in_front;
  };

  // For an edge that reaches both sides. Adds its splits to the counts of `division`.
  Cut cut(const Edge& edge, Division& division) const {
    const Vec at = map_.linedefs[edge.side >> 1].line.crossing(line_);
    const int segs = count_sides(edge.sides);
    division.splits += segs;
    division.precious += std::max(segs, 1) * edge.precious;
    division.fractional_splits += segs * !is_whole(at);
    division.tiny_splits += segs * (is_near(at, edge.a) || is_near(at, edge.b));
    return {at, side(edge.a, edge) > 0};
  }

 private:
  static bool is_near(Vec p, Vec q) { return std::abs(p.x - q.x) < 1 && std::abs(p.y - q.y) < 1; }

  uint8_t reach(double a, double b) const {
    return uint8_t((std::max(a, b) > margin_) | (std::min(a, b) < -margin_) << 1);
  }

  // Out of line, so that `reach` stays small enough to be inlined.
  uint8_t fine_reach(const Edge& edge) const;

  double distance(Vec p) const { return (p.x - from_.x) * delta_.y - (p.y - from_.y) * delta_.x; }

  const Line line_;
  const Map& map_;
  const Vec from_, delta_;
  const double margin_;
  const bool fractional_;
};

}  // namespace bspforge
