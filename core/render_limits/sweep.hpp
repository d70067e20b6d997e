// Counts views from a grid of places where a player can stand, then searches more finely around the
// highest counts.
#pragma once

#include "base/context.hpp"
#include "render_limits/player.hpp"

namespace bspforge::render_limits {

// Views look in whole 256ths of a turn, which a demo can repeat.
inline constexpr int kAngleShift = 24;

struct Sample {
  View view;
  Counts counts;
};

inline bool overflows(const Counts& counts, const Counts& limits) {
  return !std::ranges::equal(counts, limits, std::less_equal());
}

// Square cells over a map.
struct Grid {
  Point origin;  // in map units, like `step`
  int32_t step, columns, rows;

  Grid(const Map& map, int32_t cell_size);
  size_t size() const { return size_t(columns) * rows; }
};

// Counts eight views with the doors shut, and those that differ with them open, from one place in
// a cell. The place has whole coordinates for seed 0, and never for another.
void sample_cell(const Surfaces& surfaces, const RenderTree& render_tree, const Grid& grid,
                 size_t cell, uint64_t seed, Renderer& renderer, std::vector<Sample>& samples);

struct Sweep {
  Grid grid;
  std::vector<std::array<uint16_t, kResources>> heat;  // for each cell, its highest counts
  // Of the grid alone, without the finer search.
  int64_t views = 0, overflowing = 0;
  std::array<std::vector<Sample>, kResources> worst{};  // far apart, worst first
};

Sweep sweep(const Surfaces& surfaces, const RenderTree& render_tree, int32_t step,
            const Counts& limits, const Context& context);

// Counts the one view of a player who starts at a point, in map units, at an angle in 256ths.
Sample look(const Surfaces& surfaces, const RenderTree& render_tree, int16_t x, int16_t y,
            uint8_t angle, Doors doors);

}  // namespace bspforge::render_limits
