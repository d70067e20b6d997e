#include "render_limits/sampling.hpp"

#include "base/splitmix.hpp"

namespace bspforge::render_limits {

Grid::Grid(const Map& map, int32_t cell_size) : step(cell_size) {
  Box box;
  for (const Linedef& linedef : map.linedefs) box.add(in_units(box_of(linedef.line)));
  origin = box.low;
  columns = (box.high.x - origin.x) / step + 1;
  rows = (box.high.y - origin.y) / step + 1;
}

size_t Grid::cell_at(Position at) const {
  const int32_t column = std::clamp(((at.x >> 16) - origin.x) / step, 0, columns - 1);
  const int32_t row = std::clamp(((at.y >> 16) - origin.y) / step, 0, rows - 1);
  return size_t(row) * columns + column;
}

Position Grid::position_in(size_t cell, int32_t x, int32_t y) const {
  const auto fixed = [](int32_t units) { return std::min(units, 32767) * kOne; };
  return {fixed(origin.x + int32_t(cell % columns) * step + x),
          fixed(origin.y + int32_t(cell / columns) * step + y)};
}

std::optional<Place> place_in(const Surfaces& surfaces, const RenderTree& render_tree,
                              const Grid& grid, size_t cell, uint64_t seed, int32_t state) {
  constexpr int kTriesPerSide = 4;
  const uint64_t bits = splitmix64(splitmix64(seed) + cell);
  // In a narrow place the first point may be too near a wall.
  for (int i = 0; i < kTriesPerSide * kTriesPerSide; ++i) {
    const auto offset = [&](int shift, int part) {
      const int32_t start = seed ? int32_t((bits >> shift & 0xFFFF) % grid.step) : grid.step / 2;
      return (start + part * grid.step / kTriesPerSide) % grid.step;
    };
    Position at =
        grid.position_in(cell, offset(16, i % kTriesPerSide), offset(32, i / kTriesPerSide));
    if (seed) at = {at.x + kOne / 2, at.y + kOne / 4};
    const std::array eyes{standing_eye_at(surfaces, render_tree, at, kShut, state),
                          standing_eye_at(surfaces, render_tree, at, kOpen, state)};
    if (eyes[kShut] || eyes[kOpen]) return Place{at, eyes, state, uint8_t(bits)};
  }
  return std::nullopt;
}

void sample_cell(const Surfaces& surfaces, const RenderTree& render_tree, const Grid& grid,
                 size_t cell, uint64_t seed, Renderer& renderer, std::vector<Sample>& samples) {
  const std::optional<Place> place = place_in(surfaces, render_tree, grid, cell, seed, 0);
  for (int k = 0; place && k < kAnglesPerPlace; ++k)
    look_from(*place, k, render_tree, renderer, [&](const Sample& s) { samples.push_back(s); });
}

}  // namespace bspforge::render_limits
