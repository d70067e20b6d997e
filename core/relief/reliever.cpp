#include "relief/reliever.hpp"

#include "base/scramble.hpp"
#include "survey/survey.hpp"

namespace bspforge::relief {
namespace {

using namespace views;

constexpr size_t kCriticalViews = 4000, kViewsPerTask = 64, kVanillaRecords = 32'768;

}  // namespace

Reliever::Reliever(const Surfaces& surfaces, Plan plan, bool own_angles, int32_t step,
                   const Counts& limits)
    : surfaces_(surfaces),
      soup_(surfaces_.map),
      own_angles_(own_angles),
      step_(step),
      limits_(limits),
      plan_(std::move(plan)) {}

void Reliever::prepare(const Context& context) {
  soil_.emplace(map(), Survey(map(), context.pool), Finish{false, false, own_angles_},
                context.pool);
  const Tree tree = grow_tree(*soil_, soup_.edges, plan_, context.pool);
  most_segs_ = std::max(tree.segs.size(), kVanillaRecords);
  samples_ =
      critical_views(surfaces_, Scene(surfaces_, tree), step_, limits_, kCriticalViews, context);
  strain_.emplace(limits_, samples_);
}

void Reliever::recount(const Scene& scene, std::vector<Sample>& samples, Pool& pool) const {
  pool.for_ranges(samples.size(), kViewsPerTask, [&](size_t begin, size_t end) {
    pool.throw_if_closed();
    Renderer renderer(surfaces_);
    for (size_t i = begin; i < end; ++i) samples[i].counts = renderer.count(scene, samples[i].view);
  });
}

Standing Reliever::standing_of(const std::vector<Sample>& samples) const {
  Standing standing{.views = std::ssize(samples)};
  for (const auto& [view, counts] : samples) {
    standing.strain += strain_->of(counts);
    standing.overflowing += overflows(counts, limits_);
    for (int r = 0; r < kResources; ++r) standing.peaks[r] = std::max(standing.peaks[r], counts[r]);
  }
  return standing;
}

Standing Reliever::run(const Round& round, const Context& context) {
  Pool& pool = context.pool;
  if (!strain_) prepare(context);
  const Standing before = standing_of(samples_);
  if (halted_ || samples_.empty()) return before;

  std::vector<Part> parts = cut_up(soup_, plan_, round.part_edges);
  Growth growth;
  const Tree old = grow_tree(*soil_, soup_.edges, plan_, pool, &growth);
  const Scene scene(surfaces_, old);
  const Tariff tariff(surfaces_, old, scene, samples_, *strain_, round.seed, pool);
  std::vector<std::vector<Glimpse>> glimpses = glimpses_of(
      surfaces_, scene, growth, parts, samples_, *strain_, round.glimpses, round.seed, pool);
  const Workshop workshop{
      surfaces_, soup_, *soil_, tariff, round.strategy, round.width, round.work_per_edge, [&] {
        pool.throw_if_closed();
        return halted_.load(std::memory_order_relaxed);
      }};
  pool.for_each(parts.size(), [&](size_t i) {
    Part& part = parts[i];
    if (glimpses[i].empty()) return;
    part.plan = prune(workshop, part.edges, part.depth, part.plan, std::move(glimpses[i]),
                      scramble(round.seed << 24 | i), context);
  });

  Plan plan = joined(parts);
  const Tree tree = grow_tree(*soil_, soup_.edges, plan, pool);
  if (tree.segs.size() > most_segs_) return before;
  std::vector<Sample> samples = samples_;
  recount(Scene(surfaces_, tree), samples, pool);
  const Standing after = standing_of(samples);
  if (after.strain >= before.strain) return before;
  plan_ = std::move(plan);
  samples_ = std::move(samples);
  return after;
}

}  // namespace bspforge::relief
