#include "reject/doubt.hpp"

#include "base/disjoint_sets.hpp"

namespace bspforge {

void widen_doubtful(const Map& map, const Survey& survey, Matrix& visible) {
  const Faces& faces = survey.faces;
  const int32_t sectors = map.sector_count;
  std::vector<bool> has_floor(faces.face.size());
  for (Side side : survey.stars.all()) {
    if (map.sector_of(side) != kNone) has_floor[faces.face[side]] = true;
  }

  DisjointSets regions(sectors + faces.face.size());  // sectors, then faces
  std::vector<bool> doubtful(sectors);
  for (Side side : survey.stars.all()) {
    if (!faces.doubtful[side]) continue;
    const int32_t face = sectors + faces.face[side];
    if (survey.faults.tangled[side >> 1]) regions.join(face, sectors + faces.face[side ^ 1]);
    if (!has_floor[faces.face[side]]) continue;
    // Where a floor runs out into the void, a thing on it may be found in the sector behind any
    // wall.
    const int32_t sector = map.sector_of(map.sector_of(side) != kNone ? side : side ^ 1);
    doubtful[sector] = true;
    regions.join(sector, face);
  }
  if (std::find(doubtful.begin(), doubtful.end(), true) == doubtful.end()) return;

  std::vector<std::pair<int32_t, int32_t>> sources;  // a doubtful sector, and one it sees as far as
  for (Side side : survey.stars.all()) {
    const int32_t sector = map.sector_of(side), other = map.sector_of(side ^ 1);
    if (sector == kNone || !doubtful[sector]) continue;
    sources.emplace_back(sector, sector);
    if (other == kNone || map.linedefs[side >> 1].blocks_sight) continue;
    sources.emplace_back(sector, other);
    if (doubtful[other]) regions.join(sector, other);
  }
  // The second round lets two regions see each other if their neighbours do.
  for (int round = 0; round < 2; ++round) {
    for (const auto& [sector, source] : sources) visible.merge_row(regions.find(sector), source);
    for (int32_t sector = 0; sector < sectors; ++sector) {
      if (doubtful[sector]) visible.merge_row(sector, regions.find(sector));
    }
    visible.mirror();
  }
}

}  // namespace bspforge
