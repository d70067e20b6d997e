// The analysis of a map's geometry that the stages share: its half-edge graph, faults and faces.
#pragma once

#include "survey/faces.hpp"
#include "survey/faults.hpp"

namespace bspforge {

struct Survey {
  static constexpr int64_t kFewFaults = 21;  // of each kind: one more than a build shows

  HalfEdges half_edges;
  Faults faults;
  Faces faces;

  Survey(const Map& map, const Pool& pool, int64_t most_faults = kFewFaults) : half_edges(map) {
    const LineIndex index(map);
    faults = find_faults(map, half_edges, index, pool, most_faults);
    faces = find_faces(map, half_edges, index, faults, pool);
  }
};

}  // namespace bspforge
