// Whether edited heights change who can see a player, by the rule of Doom's P_CheckSight.
#pragma once

#include "fixes/trials.hpp"

namespace bspforge::fixes {

// A row of int32_t, in map units. It stands on the floor.
struct Watcher {
  int32_t x, y, height;
};

// Compares the map as it now is with the original, along each line that passes through `box` from a
// watcher to a place that the sweep stood in. With `from_places`, some of those places watch too.
// Sectors that move count as wide open.
bool changes_sight(const Trials& trials, std::vector<Watcher> watchers, const Box& box,
                   bool from_places, Pool& pool);

}  // namespace bspforge::fixes
