// Where a player can stand.
#pragma once

#include "render_limits/renderer.hpp"

namespace bspforge::render_limits {

bool is_in_void(const Surfaces& surfaces, Position at);

// The height of the eye of a player who starts at a point.
Fixed eye_at(const Surfaces& surfaces, const RenderTree& render_tree, Position at, Doors doors,
             int32_t state = 0);

// The same, or nothing if a player cannot reach that sector or has no room at that point.
std::optional<Fixed> standing_eye_at(const Surfaces& surfaces, const RenderTree& render_tree,
                                     Position at, Doors doors, int32_t state);

}  // namespace bspforge::render_limits
