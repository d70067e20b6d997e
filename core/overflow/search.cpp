#include "overflow/search.hpp"

#include "base/splitmix.hpp"
#include "survey/survey.hpp"

namespace bspforge::overflow {
namespace {

using namespace render_limits;

constexpr size_t kCriticalViews = 4000, kVanillaRecords = 32'768;

}  // namespace

OverflowSearch::OverflowSearch(const Surfaces& surfaces, Plan plan, Plan rival, bool own_angles,
                               int32_t step, const Counts& limits)
    : surfaces_(surfaces),
      edge_set_(surfaces_.map),
      own_angles_(own_angles),
      step_(step),
      limits_(limits),
      plan_(std::move(plan)),
      rival_(std::move(rival)) {}

void OverflowSearch::prepare(const Context& context) {
  emit_context_.emplace(map(), Survey(map(), context.pool), NodeOutput{false, false, own_angles_},
                        context.pool);
  const Tree tree = emit_tree(*emit_context_, edge_set_.edges, plan_, context.pool);
  most_segs_ = std::max(tree.segs.size(), kVanillaRecords);
  const RenderTree render_tree(surfaces_, tree);
  samples_ = critical_views(surfaces_, render_tree, step_, limits_, kCriticalViews, context);
  if (!rival_.empty()) take_rival_if_better(render_tree, context);
  score_.emplace(limits_, samples_);
}

// Both are judged by the views that are critical in either.
void OverflowSearch::take_rival_if_better(const RenderTree& own, const Context& context) {
  const Tree tree = emit_tree(*emit_context_, edge_set_.edges, rival_, context.pool);
  if (tree.segs.size() > most_segs_) return;
  const RenderTree rival(surfaces_, tree);
  std::vector<Sample> critical =
      critical_views(surfaces_, rival, step_, limits_, kCriticalViews, context);
  std::vector<Sample> both = samples_;
  both.insert(both.end(), critical.begin(), critical.end());
  score_.emplace(limits_, both);
  const auto judged = [&](const RenderTree& render_tree) {
    recount(render_tree, both, context.pool);
    double harm = 0;
    for (const Sample& sample : both) harm += score_->unsmoothed(sample.counts);
    return std::pair(harm, stats_of(both).score);
  };
  if (judged(own) <= judged(rival)) return;
  plan_ = rival_;
  samples_ = std::move(critical);
}

void OverflowSearch::recount(const RenderTree& render_tree, std::vector<Sample>& samples,
                             Pool& pool) const {
  pool.for_ranges(samples.size(), kViewsPerTask, [&](size_t begin, size_t end) {
    pool.throw_if_closed();
    Renderer renderer(surfaces_);
    for (size_t i = begin; i < end; ++i)
      samples[i].counts = renderer.count(render_tree, samples[i].view);
  });
}

OverflowStats OverflowSearch::stats_of(const std::vector<Sample>& samples) const {
  OverflowStats stats{.views = std::ssize(samples)};
  for (const auto& [view, counts] : samples) {
    stats.score += score_->of(counts);
    stats.overflowing += overflows(counts, limits_);
    for (int r = 0; r < kResources; ++r) stats.peaks[r] = std::max(stats.peaks[r], counts[r]);
  }
  return stats;
}

OverflowStats OverflowSearch::run(const Round& round, const Context& context) {
  Pool& pool = context.pool;
  if (!score_) prepare(context);
  const OverflowStats before = stats_of(samples_);
  if (halted_ || samples_.empty()) return before;

  std::vector<Part> parts = cut_up(edge_set_, plan_, round.part_edges);
  StepChildren step_children;
  const Tree old = emit_tree(*emit_context_, edge_set_.edges, plan_, pool, &step_children);
  const RenderTree render_tree(surfaces_, old);
  const LeafCosts leaf_costs(surfaces_, old, render_tree, samples_, *score_, round.seed, pool);
  std::vector<std::vector<ViewSnapshot>> snapshots =
      snapshots_of(surfaces_, render_tree, step_children, parts, samples_, *score_, round.snapshots,
                   round.seed, pool);
  const RoundContext shared{surfaces_,
                            edge_set_,
                            *emit_context_,
                            leaf_costs,
                            round.strategy,
                            round.width,
                            round.work_per_edge,
                            [&] {
                              pool.throw_if_closed();
                              return halted_.load(std::memory_order_relaxed);
                            }};
  pool.for_each(parts.size(), [&](size_t i) {
    Part& part = parts[i];
    if (snapshots[i].empty()) return;
    part.plan = improve_subtree(shared, part.edges, part.depth, part.plan, std::move(snapshots[i]),
                                splitmix64(round.seed << 24 | i), context);
  });

  Plan plan = joined(parts);
  const Tree tree = emit_tree(*emit_context_, edge_set_.edges, plan, pool);
  if (tree.segs.size() > most_segs_) return before;
  std::vector<Sample> samples = samples_;
  recount(RenderTree(surfaces_, tree), samples, pool);
  const OverflowStats after = stats_of(samples);
  if (after.score >= before.score) return before;
  plan_ = std::move(plan);
  samples_ = std::move(samples);
  return after;
}

}  // namespace bspforge::overflow
