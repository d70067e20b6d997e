#include "render_limits/sweep.hpp"

#include <numeric>

#include "render_limits/peaks.hpp"

namespace bspforge::render_limits {
namespace {

void add_heat(Sweep& sweep, size_t cell, int resource, const Sample& sample) {
  uint16_t& heat = sweep.heat[cell][resource];
  heat = std::max(heat, uint16_t(std::clamp(sample.counts[resource], 1, 0xFFFF)));
}

void add_resource(Sweep& sweep, const Blocks& blocks, Resource r, std::vector<Sample> peaks) {
  const int32_t limit = blocks.limits()[r];
  std::vector<Sample> past_limit, climbed_past;
  for (size_t i = 0; i < blocks.size(); ++i) {
    for (const auto& [cell, samples] : blocks[i].cells) {
      add_heat(sweep, cell, r, samples[r]);
      if (samples[r].counts[r] > limit) past_limit.push_back(samples[r]);
    }
  }
  for (const Sample& peak : peaks) {
    add_heat(sweep, sweep.grid.cell_at(peak.view.at), r, peak);
    if (peak.counts[r] > limit) climbed_past.push_back(peak);
  }
  const int64_t grid_areas = std::ssize(areas_of(past_limit, r, sweep.grid));
  // Climbed peaks go first, so that on a tie an area's worst view is one of `worst`.
  past_limit.insert(past_limit.begin(), climbed_past.begin(), climbed_past.end());
  sweep.areas[r] = areas_of(std::move(past_limit), r, sweep.grid);
  const int64_t new_areas = std::max<int64_t>(std::ssize(sweep.areas[r]) - grid_areas, 0);
  sweep.views += new_areas;
  sweep.overflowing += new_areas;
  sweep.climbed.insert(sweep.climbed.end(), peaks.begin(), peaks.end());
  sweep.worst[r] = peaks_of(std::move(peaks), r, kReported);
}

}  // namespace

Sweep finish_sweep(const Surfaces& surfaces, const RenderTree& render_tree, Blocks blocks,
                   Pool& pool) {
  Sweep result{blocks.grid(), {}};
  result.heat.resize(result.grid.size());
  for (size_t i = 0; i < blocks.size(); ++i) {
    result.views += blocks[i].views;
    result.overflowing += blocks[i].overflowing;
  }
  for (Resource r : {kVisplanes, kDrawsegs, kSolidSegs, kOpenings}) {
    std::vector<Sample> peaks = peaks_to_climb(blocks.peaks(r), r, blocks.limits()[r]);
    add_resource(result, blocks, r,
                 climbed(surfaces, render_tree, std::move(peaks), r, result.grid.step, pool));
  }
  if (blocks.is_detailed()) result.blocks = std::move(blocks);
  return result;
}

Sweep sweep(const Surfaces& surfaces, const RenderTree& render_tree, int32_t step,
            const Counts& limits, bool detailed, const Context& context) {
  Blocks blocks(Grid(surfaces.map, step), limits, detailed);
  std::vector<size_t> all(blocks.size());
  std::iota(all.begin(), all.end(), 0);
  blocks.sweep(surfaces, render_tree, all, context);
  return finish_sweep(surfaces, render_tree, std::move(blocks), context.pool);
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
