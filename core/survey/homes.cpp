// Faces are found by walking from line to line, which goes wrong where lines meet without a vertex.
// So if that concerns a self-referencing line, they are found again in a copy of the map that has
// those vertices.
#include "survey/homes.hpp"

#include <map>
#include <optional>

namespace bspforge {
namespace {

struct Untangled {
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

// Lines with the same ends become one, which names the sectors that the real ones among them do.
void merge(Linedef& kept, const Linedef& other, bool reversed) {
  if (other.self_referencing()) return;
  if (kept.self_referencing()) kept.sector = {kNone, kNone};
  for (int back : {0, 1}) {
    if (kept.sector[back] == kNone) kept.sector[back] = other.sector[back ^ int(reversed)];
  }
}

// Nothing if the lines cross more often than a tree could hold anyway.
std::optional<Untangled> untangle(const Map& map, const Faults& faults, const Pool& pool) {
  const LineIndex index(map);
  Untangled result;
  std::vector<Linedef>& pieces = result.map.linedefs;
  std::map<std::pair<Point, Point>, int32_t> known;
  for (int32_t i = 0; i < map.linedef_count(); ++i) {
    pool.throw_if_closed();
    Linedef piece = map.linedefs[i];
    result.first.push_back(result.sides.size());
    if (!faults.tangled[i]) {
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

Homes::Homes(const Map& map, const Survey& survey, const Pool& pool) : whole_(survey.faces.home) {
  const auto is_unsure = [&](Side side) {
    return survey.faces.knotted[side] && map.linedefs[side >> 1].self_referencing();
  };
  if (std::ranges::none_of(survey.stars.all(), is_unsure)) return;
  const std::optional<Untangled> untangled = untangle(map, survey.faults, pool);
  if (!untangled) return;
  const Map& plain = untangled->map;
  Faults none;
  none.tangled.resize(plain.linedefs.size());
  const Faces faces = find_faces(plain, Stars(plain), LineIndex(plain), none, pool);

  std::vector<Stretch> stretches;
  for (Side side : survey.stars.all()) {
    const bool yields = map.linedefs[side >> 1].self_referencing();
    stretches.clear();
    for (size_t k = untangled->first[side >> 1]; k < untangled->first[(side >> 1) + 1]; ++k) {
      const Side piece = untangled->sides[k] ^ (side & 1);
      const int32_t home = faces.home[piece];
      const bool claimed = home != kNone && (yields || home != plain.sector_of(piece));
      stretches.push_back({plain.line_of(piece).to(), map.line_of(side).delta,
                           claimed ? home : map.sector_of(side)});
    }
    if (side & 1) std::ranges::reverse(stretches);
    whole_[side] = stretches.back().home;
    const auto differs = [&](const Stretch& stretch) { return stretch.home != whole_[side]; };
    if (std::ranges::any_of(stretches, differs)) parted_[side] = stretches;
  }
}

int32_t Homes::of(Side side, Vec at) const {
  const auto entry = parted_.empty() ? parted_.end() : parted_.find(side);
  if (entry == parted_.end()) return whole_[side];
  const auto stretch = std::ranges::partition_point(entry->second, [&](const Stretch& s) {
    const Vec past = at - to_vec(s.end);
    return past.x * s.direction.x + past.y * s.direction.y > 0;
  });
  return stretch == entry->second.end() ? whole_[side] : stretch->home;
}

}  // namespace bspforge
