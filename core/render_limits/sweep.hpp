// Counts views from a grid of places where a player can stand, then searches more finely around the
// highest counts.
#pragma once

#include "render_limits/areas.hpp"
#include "render_limits/blocks.hpp"

namespace bspforge::render_limits {

struct Sweep {
  Grid grid;
  std::vector<std::array<uint16_t, kResources>> heat;  // for each cell, its highest counts
  // The finer search counts as one view for each overflowing area that it adds.
  int64_t views = 0, overflowing = 0;
  std::array<std::vector<Sample>, kResources> worst{};  // far apart, worst first
  std::array<std::vector<Area>, kResources> areas{};
  std::vector<Sample> climbed{};
  std::optional<Blocks> blocks{};  // if it is detailed
};

Sweep sweep(const Surfaces& surfaces, const RenderTree& render_tree, int32_t step,
            const Counts& limits, bool detailed, const Context& context);

// The part of a sweep that follows that of its blocks.
Sweep finish_sweep(const Surfaces& surfaces, const RenderTree& render_tree, Blocks blocks,
                   Pool& pool);

// Counts the one view of a player who starts at a point, in map units, at an angle in 256ths.
Sample look(const Surfaces& surfaces, const RenderTree& render_tree, int16_t x, int16_t y,
            uint8_t angle, Doors doors);

// The same view in the later states in which a player can stand there and it meets a sector that
// moves.
std::vector<Sample> look_later(const Surfaces& surfaces, const RenderTree& render_tree, int16_t x,
                               int16_t y, uint8_t angle);

}  // namespace bspforge::render_limits
