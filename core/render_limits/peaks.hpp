// Finding the fullest views: choosing among samples, and searching more finely around them.
#pragma once

#include "base/pool.hpp"
#include "render_limits/sampling.hpp"

namespace bspforge::render_limits {

// How many peaks to take, and how far apart. More are refined by hill climbing than are reported,
// since the highest sample is often not on the highest peak. Many more are refined when the count
// is just below its limit.
struct PeakSelection {
  size_t count;
  int32_t apart;
};
inline constexpr PeakSelection kReported{5, 192}, kUsual{12, 192}, kThorough{64, 48};

// The best samples of a resource that are far from any better one.
std::vector<Sample> peaks_of(std::vector<Sample> samples, Resource resource,
                             PeakSelection selection);

// Of a map's kThorough peaks, those that are worth climbing.
std::vector<Sample> peaks_to_climb(std::vector<Sample> peaks, Resource resource, int32_t limit);

// The fullest view that is found near each of these. `step` is the size of the grid's cells.
std::vector<Sample> climbed(const Surfaces& surfaces, const RenderTree& render_tree,
                            std::vector<Sample> peaks, Resource resource, int32_t step, Pool& pool);

}  // namespace bspforge::render_limits
