#include "nodes/polygon.hpp"

#include "nodes/edge.hpp"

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
  const auto side = [&, margin = margin_of(line)](const Corner& corner) {
    const double distance = line.side(corner.at);
    return (distance > margin) - (distance < -margin);
  };
  if (std::ranges::none_of(polygon, [&](const Corner& c) { return side(c) > 0; })) return {};
  Polygon kept;
  kept.reserve(polygon.size() + 1);
  for (size_t i = 0; i < polygon.size(); ++i) {
    const Corner& corner = polygon[i];
    const int here = side(corner), next = side(polygon[(i + 1) % polygon.size()]);
    if (here >= 0) kept.push_back({corner.at, here == 0 && next < 0 ? line : corner.onward});
    if (here * next < 0 && cross(line.delta, corner.onward.delta) != 0) {
      kept.push_back({corner.onward.crossing(line), here > 0 ? line : corner.onward});
    }
  }
  return kept;
}

}  // namespace bspforge
