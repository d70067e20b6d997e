// How bad a tree's views are, in a form that a search can follow.
#pragma once

#include "views/sweep.hpp"

namespace bspforge::relief {

using Weights = std::array<float, views::kResources>;

// An overflow is a step, which gives no hint of how near a view is to it. So it is smoothed over a
// few per cent of each limit. The views near each peak add a little, which decides between trees
// without overflows.
class Strain {
 public:
  Strain(const views::Counts& limits, std::span<const views::Sample> samples);

  double of(const views::Counts& counts) const;

  // What one more of each resource would add.
  Weights slope(const views::Counts& counts) const;

  // Whether another tree could bring the view across a limit or up to a peak.
  bool is_critical(const views::Counts& counts) const;

 private:
  views::Counts limits_, peaks_{};
};

// Up to `most` views from all over the map, of those that are critical. None of them is at a place
// that a check looks from.
std::vector<views::Sample> critical_views(const views::Surfaces& surfaces,
                                          const views::Scene& scene, int32_t step,
                                          const views::Counts& limits, size_t most,
                                          const Context& context);

}  // namespace bspforge::relief
