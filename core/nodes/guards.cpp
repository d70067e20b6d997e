#include "nodes/guards.hpp"

#include <map>
#include <set>

#include "survey/faces.hpp"

namespace bspforge {
namespace {

// The convex hull, clockwise and without collinear points, by the monotone chain method (Andrew,
// 1979).
std::vector<Point> hull_of(std::vector<Point> points) {
  std::ranges::sort(points);
  std::vector<Point> hull;
  for (int half = 0; half < 2; ++half) {
    const size_t start = hull.size();
    for (Point p : points) {
      while (hull.size() >= start + 2 &&
             cross(hull.back() - hull.end()[-2], p - hull.back()) >= 0) {
        hull.pop_back();
      }
      hull.push_back(p);
    }
    hull.pop_back();
    std::ranges::reverse(points);
  }
  return hull;
}

Point centre_of(std::span<const Point> points) {
  int64_t x = 0, y = 0;
  for (Point p : points) x += p.x, y += p.y;
  return {int32_t(x / std::ssize(points)), int32_t(y / std::ssize(points))};
}

// The corners of the face beside a side, if it is convex and has no island.
std::vector<Point> convex_room(const Map& map, const HalfEdges& half_edges, const LineIndex& index,
                               Side first) {
  std::set<Side> walls;
  std::vector<Point> corners;
  Box box;
  for (Side side = first; walls.insert(side).second; side = half_edges.next(side)) {
    const Line line = map.line_of(side);
    const Point onward = map.line_of(half_edges.next(side)).delta;
    if (cross(line.delta, onward) > 0 || half_edges.next(side) == (side ^ 1)) return {};
    corners.push_back(line.from);
    box.add(line.from);
  }
  bool has_island = false;
  index.search([&](const Box& other) { return !has_island && box.touches(other); },
               [&](int32_t linedef) {
                 const Point p = map.linedefs[linedef].line.from;
                 has_island = std::ranges::all_of(
                     walls, [&](Side wall) { return map.line_of(wall).side(p) > 0; });
               });
  return has_island ? std::vector<Point>{} : corners;
}

}  // namespace

void add_guards(Map& map, std::span<const std::vector<Point>> polyobjects) {
  if (polyobjects.empty()) return;
  const HalfEdges half_edges(map);
  const LineIndex index(map);
  std::map<std::vector<Point>, int32_t> hulls;  // with their sectors
  for (const std::vector<Point>& points : polyobjects) {
    if (points.empty()) continue;
    const Side wall = side_to_the_west(map, index, centre_of(points));
    if (wall == kNone || map.sector_of(wall) == kNone) continue;
    const std::vector<Point> room = convex_room(map, half_edges, index, wall);
    hulls[hull_of(room.empty() ? points : room)] = map.sector_of(wall);
  }
  const auto guard = [&](Point a, Point b, int32_t sector, bool may_partition) {
    if (a == b) return;
    map.linedefs.push_back({.line = {a, b - a},
                            .vertex = {kNone, kNone},
                            .sector = {kNone, kNone},
                            .blocks_sight = false,
                            .collides = false,
                            .precious = true,
                            .guarded = sector,
                            .may_partition = may_partition});
  };
  for (const auto& [hull, sector] : hulls) {
    for (size_t i = 0; i < hull.size(); ++i) {
      const Point a = hull[i], b = hull[(i + 1) % hull.size()], c = hull[(i + 2) % hull.size()];
      guard(a, b, sector, is_on_grid(a, map.grid_step) && is_on_grid(b, map.grid_step));
      // A cut from corner to corner crosses no edge of the hull, so a second guard joins the
      // middles of neighbouring edges.
      guard(centre_of(std::array{a, b}), centre_of(std::array{b, c}), sector, false);
    }
  }
}

}  // namespace bspforge
