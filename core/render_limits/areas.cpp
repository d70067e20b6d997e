#include "render_limits/areas.hpp"

namespace bspforge::render_limits {

std::vector<Area> areas_of(std::vector<Sample> samples, Resource resource, const Grid& grid) {
  std::ranges::stable_sort(samples, std::greater(),
                           [&](const Sample& s) { return s.counts[resource]; });
  std::vector<bool> is_left(grid.size());
  for (const Sample& sample : samples) is_left[grid.cell_at(sample.view.at)] = true;
  std::vector<Area> areas;
  std::vector<Point> pending;
  const auto take = [&](int32_t column, int32_t row) {
    if (column < 0 || column >= grid.columns || row < 0 || row >= grid.rows) return;
    const size_t cell = size_t(row) * grid.columns + column;
    if (is_left[cell]) pending.push_back({column, row});
    is_left[cell] = false;
  };
  for (const Sample& sample : samples) {
    const size_t first = grid.cell_at(sample.view.at);
    if (!is_left[first]) continue;
    Box box;
    std::vector<int32_t> cells;
    for (take(int32_t(first % grid.columns), int32_t(first / grid.columns)); !pending.empty();) {
      const Point cell = pending.back();
      pending.pop_back();
      cells.push_back(cell.y * grid.columns + cell.x);
      const Point corner = grid.origin + Point{cell.x * grid.step, cell.y * grid.step};
      box.add(Box{corner, corner + Point{grid.step, grid.step}});
      for (int i = 0; i < 9; ++i) take(cell.x + i % 3 - 1, cell.y + i / 3 - 1);
    }
    areas.push_back({sample, box, std::move(cells)});
  }
  return areas;
}

}  // namespace bspforge::render_limits
