// Where a player can stand.
#pragma once

#include "views/renderer.hpp"

namespace bspforge::views {

// The height of the eye of a player who starts at a point.
Fixed eye_at(const Surfaces& surfaces, const Scene& scene, Position at, Doors doors);

// The same, if a player can get to that sector and has room at that point.
std::optional<Fixed> stance_at(const Surfaces& surfaces, const Scene& scene, Position at,
                               Doors doors);

}  // namespace bspforge::views
