#include "search/refiner.hpp"

#include "base/splitmix.hpp"
#include "search/parts.hpp"
#include "search/split_free.hpp"

namespace bspforge {
namespace {

void measure(Edges edges, const Line*& step, int depth, Divider& divide, TreeStats& stats) {
  const Line& partition = *step++;
  if (is_leaf(partition)) {
    for (const Edge& edge : edges) {
      stats.traffic += traffic(edge);
      stats.visits += int64_t{traffic(edge)} * depth;
    }
    return;
  }
  const Division division = divide(edges, partition, depth);
  stats.splits += division.splits;
  ++stats.subsectors;
  for (Edges half : division.halves) measure(half, step, depth + 1, divide, stats);
}

}  // namespace

Refiner::Refiner(Map map, Plan plan)
    : map_(std::move(map)), edge_set_(map_), plan_(std::move(plan)) {}

void Refiner::start(Pool& pool, const Round& round, bool avx2) {
  auto task = std::make_shared<std::packaged_task<void()>>([this, &pool, round, avx2] {
    Progress ignored;
    run(round, {pool, ignored, avx2});
  });
  round_ = task->get_future().share();
  pool.post([task, alive = shared_from_this()] { (*task)(); });
}

void Refiner::run(const Round& round, const Context& context) {
  if (halted_) return;
  if (round.split_free) {
    std::optional<Plan> plan = plan_without_splits(edge_set_, context);
    if (!plan) return;
    plan_ = std::move(*plan);
  }
  std::vector<Part> parts = cut_up(edge_set_, plan_, round.part_edges);
  const auto stop = [&] {
    context.pool.throw_if_closed();
    return halted_.load(std::memory_order_relaxed);
  };
  context.pool.for_each(parts.size(), [&](size_t i) {
    Part& part = parts[i];
    if (part.plan.size() == 1 || stop()) return;
    const SearchSpec spec{round.strategy, round.breadth, splitmix64(round.seed),
                          round.work_per_edge * int64_t(part.edges.size()), stop};
    part.plan = deepen(edge_set_, part.edges, part.depth, part.plan, spec, context);
  });
  plan_ = joined(parts);
}

bool Refiner::wait(double seconds) const {
  if (!round_.valid()) return true;
  if (round_.wait_for(std::chrono::duration<double>(seconds)) != std::future_status::ready)
    return false;
  round_.get();
  return true;
}

TreeStats Refiner::stats() const {
  TreeStats stats;
  Divider divide(map_);
  const Line* step = plan_.data();
  measure(edge_set_.edges, step, 0, divide, stats);
  return stats;
}

}  // namespace bspforge
