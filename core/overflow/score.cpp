#include "overflow/score.hpp"

#include <numeric>

#include "base/splitmix.hpp"

namespace bspforge::overflow {
namespace {

using namespace render_limits;

// The width of the smoothed step at a limit, as a share of that limit.
constexpr double kStepWidth = 0.06;
// What a view adds besides if it overwrites memory. Such views are few, and mostly have too many
// drawsegs anyway, so without this a tree could trade a spoilt picture for a crash at no cost.
constexpr double kCrashWeight = 20;
// What a view at a peak count adds, where an overflowing view adds 1.
constexpr double kPeakWeight = 0.05;

// The share of a count that depends on the tree, at most.
constexpr double kTreeDependentShare = 0.2;

// Cells with critical views are sampled again until there are enough views, at most this many
// times.
constexpr uint64_t kMostPasses = 40;

// From 0 to 1. Only arithmetic that rounds alike everywhere is used.
double smooth_step(double x) { return 0.5 + 0.5 * x / std::sqrt(1 + x * x); }

double sixteenth_power(double x) {
  for (int i = 0; i < 4; ++i) x *= x;
  return x;
}

}  // namespace

OverflowScore::OverflowScore(const Counts& limits, std::span<const Sample> samples)
    : limits_(limits) {
  peaks_.fill(1);
  for (const Sample& sample : samples) {
    for (int r = 0; r < kResources; ++r) peaks_[r] = std::max(peaks_[r], sample.counts[r]);
  }
}

double OverflowScore::of(const Counts& counts) const {
  double fits = 1, survives = 1, peaks = 0;
  for (int r = 0; r < kResources; ++r) {
    const double within = 1 - smooth_step(((counts[r] - 0.5) / limits_[r] - 1) / kStepWidth);
    fits *= within;
    if (r == kSolidSegs || r == kOpenings) survives *= within;
    const double load = std::min(1.0, double(peaks_[r]) / limits_[r]);
    peaks += load * load * sixteenth_power(double(counts[r]) / peaks_[r]);
  }
  return 1 - fits + kCrashWeight * (1 - survives) + kPeakWeight * peaks;
}

double OverflowScore::unsmoothed(const Counts& counts) const {
  const bool crashes =
      counts[kSolidSegs] > limits_[kSolidSegs] || counts[kOpenings] > limits_[kOpenings];
  return overflows(counts, limits_) + kCrashWeight * crashes;
}

Weights OverflowScore::slope(const Counts& counts) const {
  Weights slope{};
  for (Resource r : {kVisplanes, kDrawsegs}) {
    Counts fewer = counts;
    --fewer[r];
    slope[r] = float(of(counts) - of(fewer));
  }
  return slope;
}

bool OverflowScore::is_critical(const Counts& counts) const {
  double load = 0, peak_load = 0;
  for (Resource r : {kVisplanes, kDrawsegs}) {
    load = std::max(load, double(counts[r]) / limits_[r]);
    peak_load = std::max(peak_load, double(peaks_[r]) / limits_[r]);
  }
  const bool may_crash = counts[kSolidSegs] > (1 - kTreeDependentShare) * limits_[kSolidSegs];
  return may_crash || std::abs(load - 1) < kTreeDependentShare ||
         load > (1 - kTreeDependentShare) * peak_load;
}

std::vector<Sample> critical_views(const Surfaces& surfaces, const RenderTree& render_tree,
                                   int32_t step, const Counts& limits, size_t most,
                                   const Context& context) {
  const Grid grid(surfaces.map, step);
  std::vector<size_t> cells(grid.size());
  std::iota(cells.begin(), cells.end(), 0);
  std::optional<OverflowScore> score;
  std::vector<Sample> found;
  for (uint64_t pass = 1; pass <= kMostPasses && found.size() < most && !cells.empty(); ++pass) {
    std::vector<std::vector<Sample>> samples(cells.size());
    context.pool.for_ranges(cells.size(), 64, [&](size_t begin, size_t end) {
      context.pool.throw_if_closed();
      Renderer renderer(surfaces);
      for (size_t i = begin; i < end; ++i)
        sample_cell(surfaces, render_tree, grid, cells[i], pass, renderer, samples[i]);
    });
    if (!score) {
      std::vector<Sample> all;
      for (const auto& some : samples) all.insert(all.end(), some.begin(), some.end());
      score.emplace(limits, all);
    }
    std::vector<size_t> hot;
    for (size_t i = 0; i < cells.size(); ++i) {
      const size_t before = found.size();
      std::ranges::copy_if(samples[i], std::back_inserter(found),
                           [&](const Sample& s) { return score->is_critical(s.counts); });
      if (pass > 1 || found.size() > before) hot.push_back(cells[i]);
    }
    cells = std::move(hot);
  }
  for (size_t i = 1; i < found.size(); ++i) std::swap(found[i], found[splitmix64(i) % (i + 1)]);
  if (found.size() > most) found.resize(most);
  // Nearby views see the same sides, so sorting by place keeps the bit sets of LeafCosts sparse.
  std::ranges::stable_sort(found, {}, [](const Sample& s) {
    return std::tuple(s.view.at.x >> 26, s.view.at.y >> 26, s.view.angle >> 29);
  });
  return found;
}

}  // namespace bspforge::overflow
