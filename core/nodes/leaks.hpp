// Finds the subsectors of any builder's tree whose floor runs out of their sector.
#pragma once

#include "base/pool.hpp"
#include "nodes/tree.hpp"

namespace bspforge {

struct Leak {
  int32_t subsector;
  int32_t into;  // a sector, or kNone for the void
  Point at;      // in map units
};

// Returns one Leak for each such subsector. Subsectors on an ambiguous face (see Faces) have no
// definite shape, and are left out.
std::vector<Leak> find_leaks(const Map& map, const Tree& tree, const Pool& pool);

}  // namespace bspforge
