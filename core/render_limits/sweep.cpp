#include "render_limits/sweep.hpp"

#include "base/splitmix.hpp"

namespace bspforge::render_limits {
namespace {

constexpr int kAnglesPerPlace = 8, kTriesPerSide = 4;
constexpr size_t kCellsPerTask = 256;

// How many peaks to take, and how far apart. More are refined by hill climbing than are reported,
// since the highest sample is often not on the highest peak. Many more are refined when the count
// is just below its limit.
struct PeakSelection {
  size_t count;
  int32_t apart;
};
constexpr PeakSelection kReported{5, 192}, kUsual{12, 192}, kThorough{64, 48};
constexpr int kClimbingViews = 250;

Position position_in(const Grid& grid, size_t cell, int32_t x, int32_t y) {
  const auto fixed = [](int32_t units) { return std::min(units, 32767) * kOne; };
  return {fixed(grid.origin.x + int32_t(cell % grid.columns) * grid.step + x),
          fixed(grid.origin.y + int32_t(cell / grid.columns) * grid.step + y)};
}

// The best samples of a resource that are far from any better one.
std::vector<Sample> peaks_of(std::vector<Sample> samples, Resource resource,
                             PeakSelection selection) {
  std::ranges::stable_sort(samples, std::greater(),
                           [&](const Sample& s) { return s.counts[resource]; });
  std::vector<Sample> peaks;
  for (const Sample& sample : samples) {
    const auto is_near = [&, at = sample.view.at](const Sample& peak) {
      return std::abs((peak.view.at.x >> 16) - (at.x >> 16)) < selection.apart &&
             std::abs((peak.view.at.y >> 16) - (at.y >> 16)) < selection.apart;
    };
    if (peaks.size() == selection.count) break;
    if (std::ranges::none_of(peaks, is_near)) peaks.push_back(sample);
  }
  return peaks;
}

// Counts are too jagged for a gradient, so this takes random steps that get shorter.
Sample climb(const Surfaces& surfaces, const RenderTree& render_tree, Sample best,
             Resource resource, int32_t step) {
  Renderer renderer(surfaces);
  for (int i = 0; i < kClimbingViews; ++i) {
    const int left = kClimbingViews - i;
    const auto jitter = [&](int axis, int32_t widest) {
      const int32_t reach = 2 + widest * left / kClimbingViews * left / kClimbingViews;
      return int32_t(splitmix64(3 * i + axis) % (2 * reach + 1)) - reach;
    };
    const auto moved = [&](Fixed at, int axis) {
      return std::clamp((at >> 16) + jitter(axis, step), -32768, 32767) * kOne;
    };
    View view = best.view;
    view.at = {moved(view.at.x, 0), moved(view.at.y, 1)};
    view.angle += Angle(jitter(2, 20)) << kAngleShift;
    const std::optional<Fixed> eye = standing_eye_at(surfaces, render_tree, view.at, view.doors);
    if (!eye) continue;
    view.eye = *eye;
    const Counts& counts = renderer.count(render_tree, view);
    if (counts[resource] >= best.counts[resource]) best = {view, counts};
  }
  // The view is reported with doors shut if its count is as high that way.
  if (const auto eye = standing_eye_at(surfaces, render_tree, best.view.at, kShut)) {
    const View shut{best.view.at, *eye, best.view.angle, kShut};
    const Counts& counts = renderer.count(render_tree, shut);
    if (counts[resource] >= best.counts[resource]) best = {shut, counts};
  }
  return best;
}

}  // namespace

Grid::Grid(const Map& map, int32_t cell_size) : step(cell_size) {
  Box box;
  for (const Linedef& linedef : map.linedefs) box.add(in_units(box_of(linedef.line)));
  origin = box.low;
  columns = (box.high.x - origin.x) / step + 1;
  rows = (box.high.y - origin.y) / step + 1;
}

void sample_cell(const Surfaces& surfaces, const RenderTree& render_tree, const Grid& grid,
                 size_t cell, uint64_t seed, Renderer& renderer, std::vector<Sample>& samples) {
  const uint64_t bits = splitmix64(splitmix64(seed) + cell);
  // In a narrow place the first point may be too near a wall.
  for (int i = 0; i < kTriesPerSide * kTriesPerSide; ++i) {
    const auto offset = [&](int shift, int part) {
      const int32_t start = seed ? int32_t((bits >> shift & 0xFFFF) % grid.step) : grid.step / 2;
      return (start + part * grid.step / kTriesPerSide) % grid.step;
    };
    Position at =
        position_in(grid, cell, offset(16, i % kTriesPerSide), offset(32, i / kTriesPerSide));
    if (seed) at = {at.x + kOne / 2, at.y + kOne / 4};
    const std::array eyes{standing_eye_at(surfaces, render_tree, at, kShut),
                          standing_eye_at(surfaces, render_tree, at, kOpen)};
    if (!eyes[kShut] && !eyes[kOpen]) continue;
    for (int k = 0; k < kAnglesPerPlace; ++k) {
      const Angle angle = Angle(bits + k * 256 / kAnglesPerPlace) << kAngleShift;
      for (Doors doors : {kShut, kOpen}) {
        if (!eyes[doors]) continue;
        const View view{at, *eyes[doors], angle, doors};
        samples.push_back({view, renderer.count(render_tree, view)});
        if (!renderer.frame().met_door) break;
      }
    }
    return;
  }
}

Sweep sweep(const Surfaces& surfaces, const RenderTree& render_tree, int32_t step,
            const Counts& limits, const Context& context) {
  Sweep result{Grid(surfaces.map, step), {}};
  const Grid& grid = result.grid;
  result.heat.resize(grid.size());
  struct Part {
    int64_t views = 0, overflowing = 0;
    std::array<std::vector<Sample>, kResources> peaks;
  };
  std::vector<Part> parts(grid.size() / kCellsPerTask + 1);
  context.progress.expect(grid.size());
  context.pool.for_ranges(grid.size(), kCellsPerTask, [&](size_t begin, size_t end) {
    Part& part = parts[begin / kCellsPerTask];
    Renderer renderer(surfaces);
    std::vector<Sample> samples;
    for (size_t cell = begin; cell < end; ++cell) {
      context.pool.throw_if_closed();
      samples.clear();
      sample_cell(surfaces, render_tree, grid, cell, 0, renderer, samples);
      if (samples.empty()) continue;
      part.views += std::ssize(samples);
      for (const Sample& sample : samples) part.overflowing += overflows(sample.counts, limits);
      for (int r = 0; r < kResources; ++r) {
        const Sample& top =
            *std::ranges::max_element(samples, {}, [r](const Sample& s) { return s.counts[r]; });
        result.heat[cell][r] = uint16_t(std::clamp(top.counts[r], 1, 0xFFFF));
        part.peaks[r].push_back(top);
      }
    }
    for (int r = 0; r < kResources; ++r)
      part.peaks[r] = peaks_of(std::move(part.peaks[r]), Resource(r), kThorough);
    context.progress.advance(end - begin);
  });

  for (const Part& part : parts) {
    result.views += part.views;
    result.overflowing += part.overflowing;
  }
  for (int r = 0; r < kResources; ++r) {
    std::vector<Sample> peaks;
    for (const Part& part : parts)
      peaks.insert(peaks.end(), part.peaks[r].begin(), part.peaks[r].end());
    peaks = peaks_of(std::move(peaks), Resource(r), kThorough);
    const double load = peaks.empty() ? 0 : double(peaks[0].counts[r]) / limits[r];
    if (load > 1 || load < 0.75)
      peaks = peaks_of(std::move(peaks), Resource(r), load > 1 ? kUsual : kReported);
    context.pool.for_each(peaks.size(), [&](size_t i) {
      context.pool.throw_if_closed();
      peaks[i] = climb(surfaces, render_tree, peaks[i], Resource(r), step);
    });
    result.worst[r] = peaks_of(std::move(peaks), Resource(r), kReported);
  }
  return result;
}

Sample look(const Surfaces& surfaces, const RenderTree& render_tree, int16_t x, int16_t y,
            uint8_t angle, Doors doors) {
  const Position at{x * kOne, y * kOne};
  const View view{at, eye_at(surfaces, render_tree, at, doors), Angle(angle) << kAngleShift, doors};
  return {view, Renderer(surfaces).count(render_tree, view)};
}

}  // namespace bspforge::render_limits
