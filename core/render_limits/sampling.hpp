// The places and directions from which views are counted.
#pragma once

#include "render_limits/player.hpp"

namespace bspforge::render_limits {

// Views look in whole 256ths of a turn, which a demo can repeat.
inline constexpr int kAngleShift = 24;
inline constexpr int kAnglesPerPlace = 8;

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

  // The nearest, for a point outside the grid.
  size_t cell_at(Position at) const;

  // The point so many units from a cell's south-west corner.
  Position position_in(size_t cell, int32_t x, int32_t y) const;
};

// Where a player stands in a cell.
struct Place {
  Position at;
  std::array<std::optional<Fixed>, 2> eyes;  // by Doors; at least one is set
  int32_t state;
  uint8_t first_angle;  // in 256ths; the others follow at even steps

  Angle angle(int k) const { return Angle(first_angle + k * 256 / kAnglesPerPlace) << kAngleShift; }
};

// The place has whole coordinates for seed 0, and never for another.
std::optional<Place> place_in(const Surfaces& surfaces, const RenderTree& render_tree,
                              const Grid& grid, size_t cell, uint64_t seed, int32_t state);

// Counts the view at a place's angle `k` with the doors shut, and with them open if that could
// differ. Calls take(sample) after each.
template <typename Take>
void look_from(const Place& place, int k, const RenderTree& render_tree, Renderer& renderer,
               Take take) {
  for (Doors doors : {kShut, kOpen}) {
    if (!place.eyes[doors]) continue;
    const View view{place.at, *place.eyes[doors], place.angle(k), doors, place.state};
    take(Sample{view, renderer.count(render_tree, view)});
    if (!renderer.frame().met_door) return;
  }
}

// Counts the views in all directions from one place in a cell, as the map starts.
void sample_cell(const Surfaces& surfaces, const RenderTree& render_tree, const Grid& grid,
                 size_t cell, uint64_t seed, Renderer& renderer, std::vector<Sample>& samples);

}  // namespace bspforge::render_limits
