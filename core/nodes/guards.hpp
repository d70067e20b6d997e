// Keeps partitions away from polyobjects. An engine draws one with the single subsector that holds
// its centre, so any part of it in another is drawn wrongly or not at all.
#pragma once

#include <span>
#include <vector>

#include "base/map.hpp"

namespace bspforge {

// `polyobjects` has each one's vertices, where it rests. Appends guards to the map: around the
// whole room if that is convex, since it was then drawn for the polyobject to move in, and else
// around the polyobject.
void add_guards(Map& map, std::span<const std::vector<Point>> polyobjects);

}  // namespace bspforge
