#include "reject/ambiguous.hpp"

#include "base/disjoint_sets.hpp"

namespace bspforge {

void widen_ambiguous(const Map& map, const Survey& survey, Matrix& visible) {
  const Faces& faces = survey.faces;
  const int32_t sectors = map.sector_count;
  std::vector<bool> has_floor(faces.face.size());
  for (Side side : survey.half_edges.all()) {
    if (map.sector_of(side) != kNone) has_floor[faces.face[side]] = true;
  }

  DisjointSets regions(sectors + faces.face.size());  // sectors, then faces
  std::vector<bool> ambiguous(sectors);
  for (Side side : survey.half_edges.all()) {
    if (!faces.ambiguous[side]) continue;
    const int32_t face = sectors + faces.face[side];
    if (survey.faults.intersecting[side >> 1]) regions.join(face, sectors + faces.face[side ^ 1]);
    if (!has_floor[faces.face[side]]) continue;
    // Where a floor runs out into the void, a thing on it may be found in the sector behind any
    // wall.
    const int32_t sector = map.sector_of(map.sector_of(side) != kNone ? side : side ^ 1);
    ambiguous[sector] = true;
    regions.join(sector, face);
  }
  if (std::find(ambiguous.begin(), ambiguous.end(), true) == ambiguous.end()) return;

  // An ambiguous sector, and a sector whose row it inherits.
  std::vector<std::pair<int32_t, int32_t>> sources;
  std::vector<int32_t> outlets;  // the sectors from which sight passes into the void
  for (Side side : survey.half_edges.all()) {
    const int32_t sector = map.sector_of(side), other = map.sector_of(side ^ 1);
    if (sector == kNone) continue;
    const bool blocks = map.linedefs[side >> 1].blocks_sight;
    if (other == kNone && !blocks) outlets.push_back(sector);
    if (!ambiguous[sector]) continue;
    sources.emplace_back(sector, sector);
    if (other == kNone || blocks) continue;
    sources.emplace_back(sector, other);
    if (ambiguous[other]) regions.join(sector, other);
  }
  // Across the void, any outlet may be the neighbour of any other.
  const auto first = std::ranges::find_if(outlets, [&](int32_t s) { return bool(ambiguous[s]); });
  for (size_t i = 0; first != outlets.end() && i < outlets.size(); ++i) {
    sources.emplace_back(*first, outlets[i]);
    if (ambiguous[outlets[i]]) regions.join(*first, outlets[i]);
  }
  // The second round lets two regions see each other if their neighbours do.
  for (int round = 0; round < 2; ++round) {
    for (const auto& [sector, source] : sources) visible.merge_row(regions.find(sector), source);
    for (int32_t sector = 0; sector < sectors; ++sector) {
      if (ambiguous[sector]) visible.merge_row(sector, regions.find(sector));
    }
    visible.mirror();
  }
}

Matrix ambiguous_pairs(const Map& map, const Survey& survey) {
  std::vector<bool> drawn(map.sector_count), ambiguous(map.sector_count);
  for (Side side : survey.half_edges.all()) {
    const int32_t sector = map.sector_of(side);
    if (sector == kNone) continue;
    drawn[sector] = true;
    if (survey.faces.ambiguous[side]) ambiguous[sector] = true;
  }
  Matrix pairs(map.sector_count);
  int32_t full_row = kNone;
  for (int32_t sector = 0; sector < map.sector_count; ++sector) {
    if (drawn[sector] && !ambiguous[sector]) continue;
    if (full_row == kNone) {
      full_row = sector;
      for (int32_t other = 0; other < map.sector_count; ++other) pairs.set(sector, other);
    }
    pairs.merge_row(sector, full_row);
  }
  pairs.mirror();
  return pairs;
}

}  // namespace bspforge
