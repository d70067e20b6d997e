#include "render_limits/sweep.hpp"

#include "base/splitmix.hpp"
#include "render_limits/block.hpp"

namespace bspforge::render_limits {
namespace {

constexpr size_t kBlocksPerTask = 16;

// How many peaks to take, and how far apart. More are refined by hill climbing than are reported,
// since the highest sample is often not on the highest peak. Many more are refined when the count
// is just below its limit.
struct PeakSelection {
  size_t count;
  int32_t apart;
};
constexpr PeakSelection kReported{5, 192}, kUsual{12, 192}, kThorough{64, 48};
constexpr int kClimbingViews = 250;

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
    const std::optional<Fixed> eye =
        standing_eye_at(surfaces, render_tree, view.at, view.doors, view.state);
    if (!eye) continue;
    view.eye = *eye;
    const Counts& counts = renderer.count(render_tree, view);
    if (counts[resource] >= best.counts[resource]) best = {view, counts};
  }
  // The view is reported with doors shut, and as the map starts, if its count is as high that way.
  const View found = best.view;
  for (const auto& [doors, state] : {std::pair(kShut, found.state), {kOpen, 0}, {kShut, 0}}) {
    const auto eye = standing_eye_at(surfaces, render_tree, found.at, doors, state);
    if (!eye || (doors == kOpen && found.state == 0)) continue;
    const View view{found.at, *eye, found.angle, doors, state};
    const Counts& counts = renderer.count(render_tree, view);
    if (counts[resource] >= best.counts[resource]) best = {view, counts};
  }
  return best;
}

void add_heat(Sweep& sweep, size_t cell, int resource, const Sample& sample) {
  uint16_t& heat = sweep.heat[cell][resource];
  heat = std::max(heat, uint16_t(std::clamp(sample.counts[resource], 1, 0xFFFF)));
}

}  // namespace

Sweep sweep(const Surfaces& surfaces, const RenderTree& render_tree, int32_t step,
            const Counts& limits, const Context& context) {
  Sweep result{Grid(surfaces.map, step), {}};
  const Grid& grid = result.grid;
  result.heat.resize(grid.size());
  struct Part {
    int64_t views = 0, overflowing = 0;
    std::array<std::vector<Sample>, kResources> peaks, past_limit;
  };
  constexpr int32_t kSide = BlockSweeper::kSide;
  const size_t across = (grid.columns + kSide - 1) / kSide;
  const size_t blocks = across * ((grid.rows + kSide - 1) / kSide);
  std::vector<Part> parts(blocks / kBlocksPerTask + 1);
  context.progress.expect(blocks);
  context.pool.for_ranges(blocks, kBlocksPerTask, [&](size_t begin, size_t end) {
    Part& part = parts[begin / kBlocksPerTask];
    BlockSweeper sweeper(surfaces, render_tree, grid, limits, context.pool);
    std::vector<CellPeaks> cells;
    for (size_t block = begin; block < end; ++block)
      sweeper.sweep(int32_t(block % across) * kSide, int32_t(block / across) * kSide, cells);
    part.views = sweeper.views;
    part.overflowing = sweeper.overflowing;
    for (int r = 0; r < kResources; ++r) {
      for (const auto& [cell, samples] : cells) {
        add_heat(result, cell, r, samples[r]);
        part.peaks[r].push_back(samples[r]);
        if (samples[r].counts[r] > limits[r]) part.past_limit[r].push_back(samples[r]);
      }
      part.peaks[r] = peaks_of(std::move(part.peaks[r]), Resource(r), kThorough);
    }
    context.progress.advance(end - begin);
  });

  for (const Part& part : parts) {
    result.views += part.views;
    result.overflowing += part.overflowing;
  }
  for (int r = 0; r < kResources; ++r) {
    std::vector<Sample> peaks, past_limit;
    for (const Part& part : parts) {
      peaks.insert(peaks.end(), part.peaks[r].begin(), part.peaks[r].end());
      past_limit.insert(past_limit.end(), part.past_limit[r].begin(), part.past_limit[r].end());
    }
    peaks = peaks_of(std::move(peaks), Resource(r), kThorough);
    const double load = peaks.empty() ? 0 : double(peaks[0].counts[r]) / limits[r];
    if (load > 1 || load < 0.75)
      peaks = peaks_of(std::move(peaks), Resource(r), load > 1 ? kUsual : kReported);
    context.pool.for_each(peaks.size(), [&](size_t i) {
      context.pool.throw_if_closed();
      peaks[i] = climb(surfaces, render_tree, peaks[i], Resource(r), step);
    });
    // Climbed peaks go first, so that on a tie an area's worst view is one of `worst`.
    std::vector<Sample> climbed;
    for (const Sample& peak : peaks) {
      add_heat(result, grid.cell_at(peak.view.at), r, peak);
      if (peak.counts[r] > limits[r]) climbed.push_back(peak);
    }
    const int64_t grid_areas = std::ssize(areas_of(past_limit, Resource(r), grid));
    past_limit.insert(past_limit.begin(), climbed.begin(), climbed.end());
    result.areas[r] = areas_of(std::move(past_limit), Resource(r), grid);
    const int64_t new_areas = std::max<int64_t>(std::ssize(result.areas[r]) - grid_areas, 0);
    result.views += new_areas;
    result.overflowing += new_areas;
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

std::vector<Sample> look_later(const Surfaces& surfaces, const RenderTree& render_tree, int16_t x,
                               int16_t y, uint8_t angle) {
  const Position at{x * kOne, y * kOne};
  Renderer renderer(surfaces);
  std::vector<Sample> samples;
  for (int32_t state = 1; state < std::ssize(surfaces.states); ++state) {
    const Place place{at,
                      {standing_eye_at(surfaces, render_tree, at, kShut, state),
                       standing_eye_at(surfaces, render_tree, at, kOpen, state)},
                      state,
                      angle};
    look_from(place, 0, render_tree, renderer, [&](const Sample& sample) {
      if (!renderer.movers().empty()) samples.push_back(sample);
    });
  }
  return samples;
}

}  // namespace bspforge::render_limits
