// All that is learnt about a map's geometry before anything is built on it.
#pragma once

#include "survey/faces.hpp"
#include "survey/faults.hpp"

namespace bspforge {

struct Survey {
  static constexpr int64_t kFewFaults = 21;  // of each kind: one more than a build shows

  Stars stars;
  Faults faults;
  Faces faces;

  Survey(const Map& map, const Pool& pool, int64_t most_faults = kFewFaults) : stars(map) {
    const LineIndex index(map);
    faults = find_faults(map, stars, index, pool, most_faults);
    faces = find_faces(map, stars, index, faults, pool);
  }
};

}  // namespace bspforge
