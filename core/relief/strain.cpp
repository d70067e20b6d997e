#include "relief/strain.hpp"

#include <numeric>

#include "base/scramble.hpp"

namespace bspforge::relief {
namespace {

using namespace views;

constexpr double kSoftness = 0.06, kPeakWorth = 0.05;

// The share of a count that depends on the tree, at most.
constexpr double kPlay = 0.2;

// Hot cells are sampled again until there are enough views, but no more often than this.
constexpr uint64_t kMostPasses = 40;

// From 0 to 1. Only arithmetic that rounds alike everywhere is used.
double smooth_step(double x) { return 0.5 + 0.5 * x / std::sqrt(1 + x * x); }

double sixteenth_power(double x) {
  for (int i = 0; i < 4; ++i) x *= x;
  return x;
}

}  // namespace

Strain::Strain(const Counts& limits, std::span<const Sample> samples) : limits_(limits) {
  peaks_.fill(1);
  for (const Sample& sample : samples) {
    for (int r = 0; r < kResources; ++r) peaks_[r] = std::max(peaks_[r], sample.counts[r]);
  }
}

double Strain::of(const Counts& counts) const {
  double fits = 1, peaks = 0;
  for (int r = 0; r < kResources; ++r) {
    fits *= 1 - smooth_step(((counts[r] - 0.5) / limits_[r] - 1) / kSoftness);
    const double load = std::min(1.0, double(peaks_[r]) / limits_[r]);
    peaks += load * load * sixteenth_power(double(counts[r]) / peaks_[r]);
  }
  return 1 - fits + kPeakWorth * peaks;
}

Weights Strain::slope(const Counts& counts) const {
  Weights slope{};
  for (Resource r : {kVisplanes, kDrawsegs}) {
    Counts fewer = counts;
    --fewer[r];
    slope[r] = float(of(counts) - of(fewer));
  }
  return slope;
}

bool Strain::is_critical(const Counts& counts) const {
  double load = 0, peak_load = 0;
  for (Resource r : {kVisplanes, kDrawsegs}) {
    load = std::max(load, double(counts[r]) / limits_[r]);
    peak_load = std::max(peak_load, double(peaks_[r]) / limits_[r]);
  }
  return std::abs(load - 1) < kPlay || load > (1 - kPlay) * peak_load;
}

std::vector<Sample> critical_views(const Surfaces& surfaces, const Scene& scene, int32_t step,
                                   const Counts& limits, size_t most, const Context& context) {
  const Grid grid(surfaces.map, step);
  std::vector<size_t> cells(grid.size());
  std::iota(cells.begin(), cells.end(), 0);
  std::optional<Strain> strain;
  std::vector<Sample> found;
  for (uint64_t pass = 1; pass <= kMostPasses && found.size() < most && !cells.empty(); ++pass) {
    std::vector<std::vector<Sample>> samples(cells.size());
    context.pool.for_ranges(cells.size(), 64, [&](size_t begin, size_t end) {
      context.pool.throw_if_closed();
      Renderer renderer(surfaces);
      for (size_t i = begin; i < end; ++i)
        sample_cell(surfaces, scene, grid, cells[i], pass, renderer, samples[i]);
    });
    if (!strain) {
      std::vector<Sample> all;
      for (const auto& some : samples) all.insert(all.end(), some.begin(), some.end());
      strain.emplace(limits, all);
    }
    std::vector<size_t> hot;
    for (size_t i = 0; i < cells.size(); ++i) {
      const size_t before = found.size();
      std::ranges::copy_if(samples[i], std::back_inserter(found),
                           [&](const Sample& s) { return strain->is_critical(s.counts); });
      if (pass > 1 || found.size() > before) hot.push_back(cells[i]);
    }
    cells = std::move(hot);
  }
  for (size_t i = 1; i < found.size(); ++i) std::swap(found[i], found[scramble(i) % (i + 1)]);
  if (found.size() > most) found.resize(most);
  // Neighbours see the same sides, which keeps a Tariff small.
  std::ranges::stable_sort(found, {}, [](const Sample& s) {
    return std::tuple(s.view.at.x >> 26, s.view.at.y >> 26, s.view.angle >> 29);
  });
  return found;
}

}  // namespace bspforge::relief
