#include "survey/locator.hpp"

#include "survey/faces.hpp"

namespace bspforge {
namespace {

Map turned(Map map) {
  for (Linedef& linedef : map.linedefs) linedef.line = {-linedef.line.from, -linedef.line.delta};
  return map;
}

}  // namespace

Locator::Locator(const Map& map)
    : maps_{map, turned(map)}, indexes_{LineIndex(maps_[0]), LineIndex(maps_[1])} {}

int32_t Locator::sector_at(Point at) const {
  at = at + Point{3, 1};  // just off any line through the point
  for (int k : {0, 1}) {
    const Side wall = side_to_the_west(maps_[k], indexes_[k], k ? -at : at);
    if (wall != kNone && maps_[k].sector_of(wall) != kNone) return maps_[k].sector_of(wall);
  }
  return kNone;
}

}  // namespace bspforge
