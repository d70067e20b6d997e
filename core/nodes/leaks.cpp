#include "nodes/leaks.hpp"

#include "nodes/floors.hpp"
#include "survey/locator.hpp"
#include "survey/squares.hpp"

namespace bspforge {
namespace {

// A leak must be this far from every line; rounding moves a seg's end by less.
constexpr int32_t kClearance = 2;

double area_of(const Polygon& floor) {
  double twice = 0;
  for (size_t i = 2; i < floor.size(); ++i) {
    const Vec a = floor[i - 1].at - floor[0].at, b = floor[i].at - floor[0].at;
    twice += a.y * b.x - a.x * b.y;
  }
  return twice / 2;
}

// Its middle, and points toward each corner: a leak may be just the tip of a wedge.
std::vector<Vec> trial_points(const Polygon& floor) {
  Vec middle{0, 0};
  for (const Corner& corner : floor) {
    middle.x += corner.at.x / double(floor.size());
    middle.y += corner.at.y / double(floor.size());
  }
  std::vector<Vec> points{middle};
  for (double share : {0.5, 0.95}) {
    for (const Corner& corner : floor) {
      const Vec way = corner.at - middle;
      points.push_back({middle.x + share * way.x, middle.y + share * way.y});
    }
  }
  return points;
}

}  // namespace

std::vector<Leak> find_leaks(const Map& map, const Tree& tree, const Pool& pool) {
  const Survey survey(map, pool);
  const LineIndex index(map);
  const Locator locator(map);
  std::vector<Leak> leaks;
  const auto examine = [&](int32_t subsector, const Polygon& floor) {
    const Side lead = tree.segs[tree.subsectors[subsector].first].side();
    if (survey.faces.ambiguous.at(lead) || area_of(floor) < 1) return;
    for (Vec point : trial_points(floor)) {
      const Point at = nearest(point);
      const int32_t found = locator.sector_at(at);
      if (found == map.sector_of(lead)) continue;
      const Point whole = in_units(at + Point{kUnit / 2, kUnit / 2});
      if (!is_clear(map, index, {whole.x, whole.y, kClearance + 1})) continue;
      if (found != kNone) {
        const Side wall = side_to_the_west(map, index, at);
        if (wall == kNone || survey.faces.ambiguous[wall]) continue;
      }
      leaks.push_back({subsector, found, whole});
      return;
    }
  };
  for_each_floor(map, tree, tree.root(), cell_of({}), pool, examine);
  std::ranges::sort(leaks, {}, &Leak::subsector);
  return leaks;
}

}  // namespace bspforge
