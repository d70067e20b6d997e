#include "overflow/snapshots.hpp"

#include "base/splitmix.hpp"

namespace bspforge::overflow {
namespace {

using namespace render_limits;

// One view's walk through one part.
struct Visit {
  size_t part;
  float cost;        // what it uses there, by its weights
  size_t place = 0;  // among the part's snapshots
  // Scales its weights to make up for the views not chosen; 0 if it is not chosen itself.
  float weight_scale = 0;
};

}  // namespace

std::vector<std::vector<ViewSnapshot>> snapshots_of(
    const Surfaces& surfaces, const RenderTree& render_tree, const StepChildren& step_children,
    std::span<const Part> parts, std::span<const Sample> samples, const OverflowScore& score,
    size_t most, uint64_t seed, Pool& pool) {
  const auto slot = [&](int32_t child) {
    return child >= 0 ? size_t(child) : render_tree.nodes.size() + (child & ~Tree::kSubsector);
  };
  std::vector<int32_t> part_at(render_tree.nodes.size() + render_tree.subsectors.size(), kNone);
  for (size_t i = 0, step = 0; i < parts.size(); step += parts[i++].plan.size()) {
    if (!parts[i].edges.empty() && step_children[step])
      part_at[slot(*step_children[step])] = int32_t(i);
  }
  // Calls enter(sample, parts entered so far, frame, part) at the root of each part, and with the
  // part kNone at the view's end.
  const auto walk_all = [&](auto wanted, auto enter) {
    pool.for_ranges(samples.size(), kViewsPerTask, [&](size_t begin, size_t end) {
      pool.throw_if_closed();
      Renderer renderer(surfaces);
      for (size_t i = begin; i < end; ++i) {
        if (!wanted(i)) continue;
        size_t entered = 0;
        renderer.begin(samples[i].view);
        renderer.walk(render_tree, [&](int32_t child) {
          if (const int32_t part = part_at[slot(child)]; part != kNone)
            enter(i, entered++, renderer.frame(), part);
        });
        enter(i, entered, renderer.frame(), kNone);
      }
    });
  };

  std::vector<Weights> weights;
  for (const Sample& sample : samples) weights.push_back(score.slope(sample.counts));
  std::vector<std::vector<Visit>> visits(samples.size());
  walk_all([](size_t) { return true; },
           [&](size_t i, size_t, const Frame& frame, int32_t part) {
             const float spent = weights[i][kVisplanes] * float(frame.counts[kVisplanes]) +
                                 weights[i][kDrawsegs] * float(frame.counts[kDrawsegs]);
             if (!visits[i].empty()) visits[i].back().cost += spent;
             if (part != kNone) visits[i].push_back({size_t(part), -spent});
           });

  std::vector<double> totals(parts.size()), passed(parts.size());
  for (const auto& some : visits) {
    for (const Visit& visit : some) totals[visit.part] += visit.cost;
  }
  std::vector<std::vector<ViewSnapshot>> snapshots(parts.size());
  const double phase = double(splitmix64(seed) % 1024) / 1024;
  for (auto& some : visits) {
    for (Visit& visit : some) {
      if (visit.cost <= 0 || parts[visit.part].plan.size() == 1) continue;
      const double share = visit.cost / totals[visit.part] * double(most);
      const double before = std::floor(passed[visit.part] + phase);
      const double hits = std::floor((passed[visit.part] += share) + phase) - before;
      if (hits == 0) continue;
      visit.weight_scale = float(hits / share);
      visit.place = snapshots[visit.part].size();
      snapshots[visit.part].emplace_back();
    }
  }
  walk_all(
      [&](size_t i) {
        return std::ranges::any_of(visits[i], [](const Visit& v) { return v.weight_scale > 0; });
      },
      [&](size_t i, size_t k, const Frame& frame, int32_t part) {
        if (part == kNone || visits[i][k].weight_scale == 0) return;
        ViewSnapshot& snapshot = snapshots[part][visits[i][k].place] = {frame, weights[i]};
        for (float& weight : snapshot.weights) weight *= visits[i][k].weight_scale;
      });
  // Shuffled, because a comparison may stop after the first few.
  for (auto& some : snapshots) {
    for (size_t i = 1; i < some.size(); ++i) std::swap(some[i], some[splitmix64(i) % (i + 1)]);
  }
  return snapshots;
}

}  // namespace bspforge::overflow
