#include "survey/faces.hpp"

#include <map>
#include <set>

#include "base/disjoint_sets.hpp"

namespace bspforge {
namespace {

// What the outline of a face says about its sector.
struct Claim {
  int32_t sector = kNone;             // kNone if it says nothing, or several things
  bool all_self_referencing = false;  // the whole outline is self-referencing
  bool agreed = true;  // its sides, except self-referencing ones, all name the same sector

  bool is_real() const { return agreed && !all_self_referencing; }
};

Claim claim_of(const Map& map, const std::vector<Side>& outline) {
  Claim claim{kNone, true};
  std::map<int32_t, double> lengths;
  for (Side side : outline) {
    const Linedef& linedef = map.linedefs[side >> 1];
    if (linedef.self_referencing()) {
      lengths[linedef.sector[0]] += length(linedef.line.delta);
    } else if (claim.all_self_referencing) {
      claim = {map.sector_of(side), false};
    } else if (claim.sector != map.sector_of(side)) {
      return {.agreed = false};
    }
  }
  if (claim.all_self_referencing) {
    const auto shorter = [](const auto& a, const auto& b) { return a.second < b.second; };
    claim.sector = std::max_element(lengths.begin(), lengths.end(), shorter)->first;
  }
  return claim;
}

bool is_real(const Map& map, Side side) {
  return map.sector_of(side) != kNone && !map.linedefs[side >> 1].self_referencing();
}

double distance(Point p, const Line& line) {
  if (dot(p - line.from, line.delta) <= 0) return length(p - line.from);
  if (dot(p - line.to(), line.delta) >= 0) return length(p - line.to());
  return std::abs(line.side(to_vec(p))) / length(line.delta);
}

// The real side (one that has a sector and is not self-referencing) nearest to the middle of
// `side`, on the same face. There must be one.
Side nearest_real_side(const Map& map, const LineIndex& index, const Faces& faces, Side side) {
  const Line line = map.line_of(side);
  const Point middle = line.from + Point{line.delta.x / 2, line.delta.y / 2};
  for (int64_t reach = 64 * kUnit;; reach *= 4) {
    std::pair best{double(reach) / kUnit, kNone};
    index.search(
        [&](const Box& box) {
          return std::max({box.low.x - middle.x, box.low.y - middle.y, middle.x - box.high.x,
                           middle.y - box.high.y}) <= best.first * kUnit;
        },
        [&](int32_t linedef) {
          for (Side other : {2 * linedef, 2 * linedef + 1}) {
            if (faces.face[other] == faces.face[side] && is_real(map, other))
              best = std::min(best, {distance(middle, map.line_of(other)), other});
          }
        });
    if (best.second != kNone) return best.second;
  }
}

}  // namespace

Side side_to_the_west(const Map& map, const LineIndex& index, Point from) {
  Side nearest = kNone;
  std::pair<double, double> nearest_key{-1e9, 0};  // x, then its growth with y
  index.search(
      [&](const Extent& extent) {
        if (extent.low.y > from.y || from.y >= extent.high.y || extent.low.x >= from.x)
          return false;
        const auto [west, east] = extent.x_range_at(from.y);
        return west < to_vec(from).x && east >= nearest_key.first;
      },
      [&](int32_t linedef) {
        const Side upward = 2 * linedef + (map.linedefs[linedef].line.delta.y < 0);
        const Line line = map.line_of(upward);
        if (line.side(from) <= 0) return;
        const std::pair key{line.crossing({from, {1, 0}}).x, double(line.delta.x) / line.delta.y};
        // Of lines on top of each other the first counts, whatever the order of the index.
        if (key < nearest_key || (key == nearest_key && upward > nearest)) return;
        nearest = upward;
        nearest_key = key;
      });
  return nearest;
}

Faces find_faces(const Map& map, const HalfEdges& half_edges, const LineIndex& index,
                 Faults& faults, const Pool& pool) {
  const Side outside = 2 * map.linedef_count();  // stands for the void around the whole map
  DisjointSets sets(outside + 1);
  std::vector<bool> walked(outside);
  std::vector<std::pair<Side, Claim>> claims, islands;
  std::vector<Side> loop;
  for (Side first : half_edges.all()) {
    if (walked[first]) continue;
    pool.throw_if_closed();
    loop.clear();
    uint64_t area = 0;  // partial sums may wrap
    Point west = map.line_of(first).from;
    for (Side side = first; !walked[side]; side = half_edges.next(side)) {
      const Line line = map.line_of(side);
      walked[side] = true;
      loop.push_back(side);
      sets.join(first, side);
      area += cross(line.delta, line.from);
      west = std::min(west, line.from);
    }
    if (int64_t(area) > 0) {
      claims.emplace_back(first, claim_of(map, loop));
    } else {  // the outside of an island, which belongs to the face around it
      islands.emplace_back(first, claim_of(map, loop));
      const Side around = side_to_the_west(map, index, west);
      sets.join(first, around == kNone ? outside : around);
    }
  }

  std::vector<Claim> claim(outside + 1);
  for (const auto& [side, found] : claims) claim[sets.find(side)] = found;
  std::vector<bool> has_intersections(outside + 1), mixed(outside + 1);
  for (Side side : half_edges.all()) {
    const Side face = sets.find(side);
    const int32_t expected = face == sets.find(outside) ? kNone : map.sector_of(face);
    if (faults.intersecting[side >> 1]) has_intersections[face] = true;
    if (map.sector_of(side) != expected) mixed[face] = true;
  }

  for (const auto& [side, island] : islands) {
    const Claim& around = claim[sets.find(side)];
    if (has_intersections[sets.find(side)] || !island.is_real() || !around.is_real() ||
        island.sector == around.sector)
      continue;
    faults.add({FaultKind::kMisplacedLoop, side >> 1, kNone, map.line_of(side).from});
  }

  Faces faces{std::vector<Side>(outside), std::vector<bool>(outside), std::vector<bool>(outside),
              std::vector<bool>(outside), std::vector<int32_t>(outside)};
  for (Side side = 0; side < outside; ++side) {
    const Side face = faces.face[side] = sets.find(side);
    const bool takes_face_sector =
        claim[face].all_self_referencing || map.linedefs[side >> 1].self_referencing();
    const bool claimed =
        takes_face_sector && !has_intersections[face] && claim[face].sector != kNone;
    faces.mixed[side] = mixed[face];
    faces.has_intersections[side] = has_intersections[face];
    faces.ambiguous[side] = has_intersections[face] || mixed[face];
    faces.floor_sector[side] = claimed ? claim[face].sector : map.sector_of(side);
  }

  // A face that is open, or whose real sides disagree, has no single sector. A self-referencing
  // line in it may name a sector that none of the real sides does. That sector must not spread over
  // the face, so the line takes the sector of the nearest real side.
  std::set<std::pair<Side, int32_t>> named;  // such a face, and a sector that a real side gives it
  const auto is_unclaimed = [&](Side side) {
    return faces.mixed[side] && claim[faces.face[side]].sector == kNone;
  };
  for (Side side : half_edges.all()) {
    if (is_unclaimed(side) && is_real(map, side))
      named.emplace(faces.face[side], map.sector_of(side));
  }
  for (Side side : half_edges.all()) {
    if (!is_unclaimed(side) || !map.linedefs[side >> 1].self_referencing()) continue;
    const Side face = faces.face[side];
    const auto any = named.lower_bound({face, 0});
    if (any == named.end() || any->first != face ||
        named.contains({face, faces.floor_sector[side]}))
      continue;
    pool.throw_if_closed();
    faces.floor_sector[side] = map.sector_of(nearest_real_side(map, index, faces, side));
  }
  return faces;
}

std::vector<int32_t> linedefs_on_mixed_faces(const Map& map, const Faces& faces) {
  const auto is_mixed = [&](Side side) {
    return map.sector_of(side) != kNone && faces.mixed[side];
  };
  std::vector<int32_t> found;
  for (int32_t i = 0; i < map.linedef_count(); ++i) {
    if (is_mixed(2 * i) || is_mixed(2 * i + 1)) found.push_back(i);
  }
  return found;
}

}  // namespace bspforge
