// Faces are found by walking from line to line, which goes wrong where lines meet without a vertex.
// So if that concerns a self-referencing line, they are found again in a copy of the map that has
// those vertices.
#include "survey/floor_sectors.hpp"

#include <map>
#include <optional>

namespace bspforge {
namespace {

struct PlanarMap {
  Map map;
  std::vector<Side> sides;    // of that map, along the front of each linedef in turn
  std::vector<size_t> first;  // for each linedef, where its sides start; and then their end
};

// The ends of a linedef, and in between them the points where others meet it.
std::vector<Point> stops_on(const Map& map, const LineIndex& index, int32_t i) {
  const Line& line = map.linedefs[i].line;
  std::vector<Point> stops{line.from, line.to()};
  index.search([box = box_of(line)](const Box& other) { return box.touches(other); },
               [&](int32_t j) {
                 const Line& other = map.linedefs[j].line;
                 for (Point end : {other.from, other.to()}) {
                   if (is_within(line, end)) stops.push_back(end);
                 }
                 if (!crosses(line, other)) return;
                 // Both lines must get the very same point.
                 stops.push_back(nearest(i < j ? line.crossing(other) : other.crossing(line)));
               });
  std::ranges::sort(stops, {}, [&](Point p) { return std::pair(dot(p, line.delta), p); });
  stops.erase(std::unique(stops.begin(), stops.end()), stops.end());
  return stops;
}

// Merges two lines with the same ends. Sectors of a line that is not self-referencing take
// precedence.
void merge(Linedef& kept, const Linedef& other, bool reversed) {
  if (other.self_referencing()) return;
  if (kept.self_referencing()) kept.sector = {kNone, kNone};
  for (int back : {0, 1}) {
    if (kept.sector[back] == kNone) kept.sector[back] = other.sector[back ^ int(reversed)];
  }
}

// Splits the linedefs wherever they meet. Returns nothing if they cross so often that no tree could
// be built anyway.
std::optional<PlanarMap> split_at_intersections(const Map& map, const Faults& faults,
                                                const Pool& pool) {
  const LineIndex index(map);
  PlanarMap result;
  std::vector<Linedef>& pieces = result.map.linedefs;
  std::map<std::pair<Point, Point>, int32_t> known;
  for (int32_t i = 0; i < map.linedef_count(); ++i) {
    pool.throw_if_closed();
    Linedef piece = map.linedefs[i];
    result.first.push_back(result.sides.size());
    if (!faults.intersecting[i]) {
      result.sides.push_back(2 * result.map.linedef_count());
      pieces.push_back(piece);
      continue;
    }
    const std::vector<Point> stops = stops_on(map, index, i);
    if (result.sides.size() > 100'000 + 5 * map.linedefs.size()) return std::nullopt;
    for (size_t k = 1; k < stops.size(); ++k) {
      piece.line = {stops[k - 1], stops[k] - stops[k - 1]};
      const auto [entry, added] =
          known.try_emplace(std::minmax(stops[k - 1], stops[k]), result.map.linedef_count());
      if (added) pieces.push_back(piece);
      const bool reversed = pieces[entry->second].line != piece.line;
      if (!added) merge(pieces[entry->second], piece, reversed);
      result.sides.push_back(2 * entry->second + reversed);
    }
  }
  result.first.push_back(result.sides.size());
  return result;
}

}  // namespace

FloorSectors::FloorSectors(const Map& map, const Survey& survey, const Pool& pool)
    : by_side_(survey.faces.floor_sector) {
  const auto is_unsure = [&](Side side) {
    return survey.faces.has_intersections[side] && map.linedefs[side >> 1].self_referencing();
  };
  if (std::ranges::none_of(survey.half_edges.all(), is_unsure)) return;
  const std::optional<PlanarMap> planar = split_at_intersections(map, survey.faults, pool);
  if (!planar) return;
  const Map& split_map = planar->map;
  Faults none;
  none.intersecting.resize(split_map.linedefs.size());
  const Faces faces = find_faces(split_map, HalfEdges(split_map), LineIndex(split_map), none, pool);

  std::vector<Stretch> stretches;
  for (Side side : survey.half_edges.all()) {
    const bool takes_face_sector = map.linedefs[side >> 1].self_referencing();
    stretches.clear();
    for (size_t k = planar->first[side >> 1]; k < planar->first[(side >> 1) + 1]; ++k) {
      const Side piece = planar->sides[k] ^ (side & 1);
      const int32_t floor_sector = faces.floor_sector[piece];
      const bool claimed = floor_sector != kNone &&
                           (takes_face_sector || floor_sector != split_map.sector_of(piece));
      stretches.push_back({split_map.line_of(piece).to(), map.line_of(side).delta,
                           claimed ? floor_sector : map.sector_of(side)});
    }
    if (side & 1) std::ranges::reverse(stretches);
    by_side_[side] = stretches.back().floor_sector;
    const auto differs = [&](const Stretch& stretch) {
      return stretch.floor_sector != by_side_[side];
    };
    if (std::ranges::any_of(stretches, differs)) by_stretch_[side] = stretches;
  }
}

int32_t FloorSectors::of(Side side, Vec at) const {
  const auto entry = by_stretch_.empty() ? by_stretch_.end() : by_stretch_.find(side);
  if (entry == by_stretch_.end()) return by_side_[side];
  const auto stretch = std::ranges::partition_point(entry->second, [&](const Stretch& s) {
    const Vec past = at - to_vec(s.end);
    return past.x * s.direction.x + past.y * s.direction.y > 0;
  });
  return stretch == entry->second.end() ? by_side_[side] : stretch->floor_sector;
}

}  // namespace bspforge
