#include "search/refiner.hpp"

#include "base/scramble.hpp"
#include "search/parts.hpp"
#include "search/split_free.hpp"

namespace bspforge {
namespace {

void measure(Edges edges, const Line*& step, int depth, Divider& divide, Shape& shape) {
  const Line& partition = *step++;
  if (is_leaf(partition)) {
    for (const Edge& edge : edges) {
      shape.traffic += traffic(edge);
      shape.visits += int64_t{traffic(edge)} * depth;
    }
    return;
  }
  const Division division = divide(edges, partition, depth);
  shape.splits += division.splits;
  ++shape.subsectors;
  for (Edges half : division.halves) measure(half, step, depth + 1, divide, shape);
}

}  // namespace

Refiner::Refiner(Map map, Plan plan) : map_(std::move(map)), soup_(map_), plan_(std::move(plan)) {}

void Refiner::start(Pool& pool, const Round& round, bool avx2) {
  auto task = std::make_shared<std::packaged_task<void()>>([this, &pool, round, avx2] {
    Progress unseen;
    run(round, {pool, unseen, avx2});
  });
  round_ = task->get_future().share();
  pool.post([task, alive = shared_from_this()] { (*task)(); });
}

void Refiner::run(const Round& round, const Context& context) {
  if (halted_) return;
  if (round.split_free) {
    std::optional<Plan> plan = plan_without_splits(soup_, context);
    if (!plan) return;
    plan_ = std::move(*plan);
  }
  std::vector<Part> parts = cut_up(soup_, plan_, round.part_edges);
  const auto stop = [&] {
    context.pool.throw_if_closed();
    return halted_.load(std::memory_order_relaxed);
  };
  context.pool.for_each(parts.size(), [&](size_t i) {
    Part& part = parts[i];
    if (part.plan.size() == 1 || stop()) return;
    const Attempt attempt{round.strategy, round.breadth, scramble(round.seed),
                          round.work_per_edge * int64_t(part.edges.size()), stop};
    part.plan = deepen(soup_, part.edges, part.depth, part.plan, attempt, context);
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

Shape Refiner::shape() const {
  Shape shape;
  Divider divide(map_);
  const Line* step = plan_.data();
  measure(soup_.edges, step, 0, divide, shape);
  return shape;
}

}  // namespace bspforge
