// A self-referencing sector is what its lines enclose, so one with a gap would have no floor.
#pragma once

#include "base/map.hpp"

namespace bspforge {

// Adds a bridge across each gap in such an outline: a line that the tree respects, but that is not
// drawn. An outline counts as one if its gaps are at most a third as long as its lines.
void bridge_gaps(Map& map);

}  // namespace bspforge
