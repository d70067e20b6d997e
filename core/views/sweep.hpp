// Looks around from every place where a player can stand, and then closer around the peaks.
#pragma once

#include "base/context.hpp"
#include "views/stance.hpp"

namespace bspforge::views {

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
void sample_cell(const Surfaces& surfaces, const Scene& scene, const Grid& grid, size_t cell,
                 uint64_t seed, Renderer& renderer, std::vector<Sample>& samples);

struct Sweep {
  Grid grid;
  std::vector<std::array<uint16_t, kResources>> heat;   // for each cell, its highest counts
  int64_t views = 0, overflowing = 0;                   // without the closer looks
  std::array<std::vector<Sample>, kResources> worst{};  // far apart, worst first
};

Sweep sweep(const Surfaces& surfaces, const Scene& scene, int32_t step, const Counts& limits,
            const Context& context);

}  // namespace bspforge::views
