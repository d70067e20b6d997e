#include "nodes/polygon.hpp"

#include <utility>

#include "nodes/sides.hpp"

namespace bspforge {

Polygon polygon_of(const Box& box) {
  if (box.low.x >= box.high.x || box.low.y >= box.high.y) return {};
  const Point corners[] = {box.low, {box.low.x, box.high.y}, box.high, {box.high.x, box.low.y}};
  Polygon polygon;
  for (int i = 0; i < 4; ++i) {
    polygon.push_back({to_vec(corners[i]), {corners[i], corners[(i + 1) % 4] - corners[i]}});
  }
  return polygon;
}

Polygon clipped(const Polygon& polygon, const Line& line) {
  const auto side = [&, margin = margin_of(line)](size_t i) {
    const double distance = line.side(polygon[i].at);
    if (std::abs(distance) > margin) return distance > 0 ? 1 : -1;
    const int onward = fine_side(line, polygon[i].at, polygon[i].onward);
    return onward ? onward
                  : fine_side(line, polygon[i].at, polygon[i ? i - 1 : polygon.size() - 1].onward);
  };
  if (polygon.empty()) return {};
  Polygon kept;
  kept.reserve(polygon.size() + 1);
  bool has_area = false;
  int next = side(0);
  for (size_t i = 0; i < polygon.size(); ++i) {
    const Corner& corner = polygon[i];
    const int here = std::exchange(next, side((i + 1) % polygon.size()));
    has_area |= here > 0;
    if (here >= 0) kept.push_back({corner.at, here == 0 && next < 0 ? line : corner.onward});
    if (here * next < 0 && cross(line.delta, corner.onward.delta) != 0) {
      kept.push_back({corner.onward.crossing(line), here > 0 ? line : corner.onward});
    }
  }
  if (!has_area) kept.clear();
  return kept;
}

}  // namespace bspforge
