// All that is learnt about a map's geometry before anything is built on it.
#pragma once

#include "survey/faces.hpp"
#include "survey/faults.hpp"

namespace bspforge {

struct Survey {
  Stars stars;
  Faults faults;
  Faces faces;

  Survey(const Map& map, const Pool& pool) : stars(map) {
    const LineIndex index(map);
    faults = find_faults(map, stars, index, pool);
    faces = find_faces(map, stars, index, faults, pool);
  }
};

}  // namespace bspforge
