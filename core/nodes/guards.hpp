// Keeps partitions away from polyobjects. An engine draws one with the single subsector that holds
// its centre, so any part of it in another is drawn wrongly or not at all.
#pragma once

#include <span>
#include <vector>

#include "base/map.hpp"

namespace bspforge {

// Appends guards to the map: precious lines without sides, which the search avoids splitting. They
// surround a polyobject's whole room if that is convex, since the mapper then drew the room for it
// to move in, and otherwise the polyobject itself. `polyobjects` has the vertices of each one at
// its starting place.
void add_guards(Map& map, std::span<const std::vector<Point>> polyobjects);

}  // namespace bspforge
