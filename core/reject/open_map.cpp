#include "reject/open_map.hpp"

namespace bspforge {

OpenMap::OpenMap(const Map& map, const Survey& survey, bool into_void, const Pool& pool)
    : map_(map), survey_(survey) {
  bool reshaped = false;
  for (Linedef& linedef : map_.linedefs) {
    if (!linedef.has_sides()) continue;
    if (linedef.moves && linedef.sides() != kBothSides) {
      // The floor that a polyobject leaves bare belongs to the sector that its walls face.
      linedef.sector.fill(linedef.sector[linedef.sides() == kBack]);
      reshaped = true;
    }
    // Heretic, Hexen, Doom 1.2 and Helion ask for a back sector, not for the two-sided flag.
    if (linedef.sides() == kBothSides) {
      linedef.blocks_sight = false;
    } else if (into_void && linedef.may_pass_sight) {
      linedef.blocks_sight = false;
      shows_void_ = true;
    }
  }
  if (reshaped) own_survey_.emplace(map_, pool);
}

}  // namespace bspforge
