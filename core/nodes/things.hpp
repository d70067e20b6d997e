// The sectors of things that start where the lines do not settle it: on one, or in the void.
#pragma once

#include "nodes/tree.hpp"

namespace bspforge {

// An engine sends a point on a slanting partition to its back, so the floor that such a thing
// starts on depends on which way the partition runs. This gives each the sector of the engine's
// line test, by turning partitions round or, where two things disagree, by a pin. It lists those
// that the test leaves open in `tree.undecided`.
void place_things(const Soil& soil, Tree& tree);

// Gives some of those another sector.
void pin_things(const Map& map, bool closed, std::span<const Tree::Thing> things, Tree& tree);

}  // namespace bspforge
