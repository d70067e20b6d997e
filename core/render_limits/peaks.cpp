#include "render_limits/peaks.hpp"

#include "base/splitmix.hpp"

namespace bspforge::render_limits {
namespace {

constexpr int kClimbingViews = 250;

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

}  // namespace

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

std::vector<Sample> peaks_to_climb(std::vector<Sample> peaks, Resource resource, int32_t limit) {
  const double load = peaks.empty() ? 0 : double(peaks[0].counts[resource]) / limit;
  if (load >= 0.75 && load <= 1) return peaks;
  return peaks_of(std::move(peaks), resource, load > 1 ? kUsual : kReported);
}

std::vector<Sample> climbed(const Surfaces& surfaces, const RenderTree& render_tree,
                            std::vector<Sample> peaks, Resource resource, int32_t step,
                            Pool& pool) {
  pool.for_each(peaks.size(), [&](size_t i) {
    peaks[i] = climb(surfaces, render_tree, peaks[i], resource, step);
  });
  return peaks;
}

}  // namespace bspforge::render_limits
