// Decides the sector of a thing that starts exactly on a line, or in the void.
#pragma once

#include "nodes/emit.hpp"

namespace bspforge {

// An engine puts a point on a slanting partition behind it, so the sector of a thing there depends
// on the partition's direction. This gives each such thing the sector that P_PointOnLineSide
// implies, by reversing partitions or, where two things need opposite directions, by a pin (see
// pins.hpp). Things for which that test gives no answer are listed in `tree.undecided`.
void place_things(const EmitContext& emit_context, Tree& tree);

// Pins each of the given things into the given sector.
void pin_things(const Map& map, bool closed, std::span<const Tree::Thing> things, Tree& tree);

}  // namespace bspforge
