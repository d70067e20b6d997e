// RMB's DISTANCE.
#pragma once

#include <vector>

#include "base/map.hpp"
#include "base/pool.hpp"

namespace bspforge {

// A table as in REJECT, of the sectors whose borders are nowhere closer than `distance`. Neighbours
// are never in it.
std::vector<uint8_t> far_apart(const Map& map, int32_t distance, Pool& pool);

}  // namespace bspforge
