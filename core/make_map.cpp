#include "make_map.hpp"

#include "nodes/guards.hpp"
#include "survey/gaps.hpp"

namespace bspforge {
namespace {

// From 16.16 to the nearest Point.
Point rounded_point(int32_t x, int32_t y) {
  constexpr int kLost = 16 - kFractionBits;
  const auto round = [](int32_t v) { return (v >> kLost) + (v >> (kLost - 1) & 1); };
  return {round(x), round(y)};
}

Point point_at(const LumpColumn& xs, const LumpColumn& ys, size_t i) {
  const int32_t x = xs.values.at(i), y = ys.values.at(i);
  return xs.is_wide ? rounded_point(x, y) : Point{x, y} * kUnit;
}

void apply_traits(Linedef& linedef, int traits) {
  linedef.blocks_sight = linedef.sides() != kBothSides || !(traits & kSeeThrough);
  // Boom and its heirs make up a missing front side.
  linedef.may_pass_sight = traits & kSeeThrough || linedef.sides() == kBack;
  linedef.moves = traits & kMoves;
  linedef.collides = !(traits & kNoCollision);
  linedef.precious = traits & kPrecious;
  linedef.drawn = (traits & kNoFrontSeg ? 0 : kFront) | (traits & kNoBackSeg ? 0 : kBack);
  // A hidden border still decides which sector a thing stands in.
  if (traits & kUnreachable || !linedef.is_border()) linedef.shaping = linedef.drawn;
  if (linedef.sides() & linedef.drawn) return;
  linedef.blocks_sight = false;  // the engine finds what blocks sight through segs
  if (!(linedef.sides() & linedef.shaping)) linedef.sector = {kNone, kNone};
}

}  // namespace

Map make_map(const MapColumns& columns) {
  const std::vector<int32_t>& mixable = columns.mixable.values;
  const auto point = [&](int32_t vertex) { return point_at(columns.x, columns.y, vertex); };
  const auto sector_of = [&](int32_t sidedef) {
    if (sidedef == (columns.sector.is_wide ? kNone : 0xFFFF)) return kNone;
    const int32_t sector = columns.sector.values.at(sidedef);
    if (size_t(sector) >= mixable.size()) throw std::out_of_range("no such sector");
    return sector;
  };
  Map map{.linedefs = {},
          .vertex_count = int32_t(columns.x.values.size()),
          .sector_count = int32_t(mixable.size()),
          .mixable = std::vector<bool>(mixable.begin(), mixable.end())};
  map.linedefs.reserve(columns.start.values.size());
  for (size_t i = 0; i < columns.start.values.size(); ++i) {
    const int32_t a = columns.start.values[i], b = columns.end.values.at(i);
    const int32_t front = columns.front.values.at(i), back = columns.back.values.at(i);
    const Line line{point(a), point(b) - point(a)};
    map.linedefs.push_back({line, {a, b}, {sector_of(front), sector_of(back)}, false});
    apply_traits(map.linedefs.back(), columns.traits.values.at(i));
    if (!is_on_grid(line.from, kUnit) || !is_on_grid(line.delta, kUnit)) map.grid_step = 1;
  }
  for (size_t i = 0; i < columns.thing_x.values.size(); ++i) {
    map.things.push_back(point_at(columns.thing_x, columns.thing_y, i));
  }
  std::vector<std::vector<Point>> polyobjects;
  for (const PolyobjectVertices& vertices : columns.polyobjects) {
    polyobjects.emplace_back();
    for (const auto& [x, y] : vertices) polyobjects.back().push_back(rounded_point(x, y));
  }
  bridge_gaps(map);
  add_guards(map, polyobjects);
  return map;
}

}  // namespace bspforge
