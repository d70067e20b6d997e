// A smooth measure of how much a tree's views overflow the renderer's limits.
#pragma once

#include "base/context.hpp"
#include "render_limits/sampling.hpp"

namespace bspforge::overflow {

inline constexpr size_t kViewsPerTask = 64;

using Weights = std::array<float, render_limits::kResources>;

// Counting overflows would not tell a search how near a view is to a limit. So the step from 0 to 1
// is smoothed over a few per cent of each limit. Views near the highest counts add a little more,
// which decides between trees without overflows.
class OverflowScore {
 public:
  OverflowScore(const render_limits::Counts& limits,
                std::span<const render_limits::Sample> samples);

  double of(const render_limits::Counts& counts) const;

  // The same with sharp steps, and nothing for the peaks.
  double unsmoothed(const render_limits::Counts& counts) const;

  // What one more of each resource would add.
  Weights slope(const render_limits::Counts& counts) const;

  // Whether another tree could bring the view across a limit or up to a peak.
  bool is_critical(const render_limits::Counts& counts) const;

 private:
  render_limits::Counts limits_, peaks_{};
};

// Up to `most` critical views from all over the map. None is at a place that `bspforge check`
// samples, so that the check is an independent test of the search.
std::vector<render_limits::Sample> critical_views(const render_limits::Surfaces& surfaces,
                                                  const render_limits::RenderTree& render_tree,
                                                  int32_t step, const render_limits::Counts& limits,
                                                  size_t most, const Context& context);

}  // namespace bspforge::overflow
