#include "nodes/search.hpp"

#include <bit>
#include <string>

#include "nodes/small_set.hpp"

namespace bspforge {
namespace {

// Smaller sets are finished by one thread.
constexpr size_t kTaskEdges = 200;

constexpr int64_t kUnbounded = std::numeric_limits<int64_t>::max();

constexpr int kDeepest = 500;

[[noreturn]] void refuse(const std::string& reason, Vec at) {
  throw Unbuildable(reason + ", as near (" + std::to_string(int(at.x)) + ", " +
                    std::to_string(int(at.y)) + ")");
}

// What the threads planning one tree share.
struct Search {
  const EdgeSet& edge_set;
  const Strategy& strategy;
  const Context& context;
  std::atomic<int64_t> splits_left;

  void spend(const Division& division) {
    if ((splits_left -= division.splits) >= 0) return;
    refuse("its lines cross too often to build a tree", division.halves[0][0].a);
  }
};

// Plans a small set on one thread: greedily first, then improving from the root down.
class SubtreePlanner {
 public:
  explicit SubtreePlanner(Search& search)
      : search_(search),
        strategy_(search.strategy),
        ranker_(search.edge_set, search.strategy.weights, search.context),
        divide_(search.edge_set.map),
        small_(new SmallSet(search.edge_set, search.strategy, search.context.avx2)) {}

  Plan solve(Edges edges, int depth) {
    CostedPlan steps;
    greedy(edges, depth, kUnbounded, steps);
    improve(edges, depth, steps.data());
    return std::move(plan_);
  }

 private:
  // Appends a greedy subtree and returns its cost. Gives up on reaching `bound`.
  int64_t greedy(Edges edges, int depth, int64_t bound, CostedPlan& steps) {
    if (small_->load(edges)) return small_->greedy(depth, bound, steps);
    Line best;
    if (ranker_.rank(edges, depth, {&best, 1}))
      return greedy_under(edges, best, depth, bound, steps);
    steps.emplace_back();
    return 0;
  }

  // The same, under a given partition.
  int64_t greedy_under(Edges edges, const Line& partition, int depth, int64_t bound,
                       CostedPlan& steps) {
    const Division division = divide_(edges, partition, depth);
    int64_t cost = strategy_.costs.of(division, edges);
    const size_t at = steps.size();
    steps.emplace_back();
    for (Edges half : division.halves) {
      if (cost < bound) cost += greedy(half, depth + 1, bound - cost, steps);
    }
    steps[at] = {partition, cost, steps.size() - at};
    return cost;
  }

  // Finishes the best-ranked other partitions greedily. Returns the cheapest subtree if it beats
  // the incumbent, or else an empty one.
  CostedPlan try_alternatives(Edges edges, int depth, const CostedStep& incumbent) {
    int64_t bound = incumbent.cost;
    CostedPlan best, trial;
    Line ranked[kMostRanked];
    const size_t found =
        ranker_.rank(edges, depth, {ranked, std::min(strategy_.lookahead_width, kMostRanked)},
                     strategy_.lookahead_pairs);
    const bool is_small = found && small_->load(edges);
    for (size_t i = 0; i < found; ++i) {
      if (ranked[i] == incumbent.line) continue;
      trial.clear();
      const int64_t cost = is_small ? small_->greedy_under(ranked[i], depth, bound, trial)
                                    : greedy_under(edges, ranked[i], depth, bound, trial);
      if (cost >= bound) continue;
      bound = cost;
      best.swap(trial);
    }
    return best;
  }

  // Not if the subtree has no split, and only the one subsector that each of its sectors needs.
  bool may_gain(Edges edges, int64_t cost) const {
    const TreeCosts& costs = strategy_.costs;
    if (costs.is_trivial(cost)) return false;
    uint64_t sectors = 0;  // two that share a bit count as one, which only costs time
    for (const Edge& edge : edges) {
      for (int back : {0, 1}) {
        const int32_t sector = search_.edge_set.map.sector_of(edge.side ^ back);
        sectors |= uint64_t(edge.sides >> back & 1) << (sector & 63);
      }
    }
    return cost >=
           (std::popcount(sectors) - 1) * costs.subsector + std::min(costs.split, costs.subsector);
  }

  void improve(Edges edges, int depth, const CostedStep* step) {
    search_.context.pool.throw_if_closed();
    CostedPlan better;
    if (edges.size() <= strategy_.lookahead_edges && may_gain(edges, step->cost)) {
      better = try_alternatives(edges, depth, *step);
      if (!better.empty()) step = better.data();
    }
    plan_.push_back(step->line);
    if (is_leaf(step->line)) return search_.context.progress.advance(edges.size());
    const Division division = divide_(edges, step->line, depth);
    search_.spend(division);
    improve(division.halves[0], depth + 1, step + 1);
    improve(division.halves[1], depth + 1, step + 1 + step[1].size);
  }

  Search& search_;
  const Strategy& strategy_;
  PartitionRanker ranker_;
  Divider divide_;
  std::unique_ptr<SmallSet> small_;  // too large for a thread's stack
  Plan plan_;
};

Plan plan_set(Search& search, Edges edges, int depth) {
  if (edges.size() <= std::max(kTaskEdges, search.strategy.lookahead_edges)) {
    return SubtreePlanner(search).solve(edges, depth);
  }
  check_depth(depth, edges[0].a);
  Plan plan(1);
  if (!PartitionRanker(search.edge_set, search.strategy.weights, search.context)
           .rank(edges, depth, plan)) {
    return plan;
  }
  Divider divide(search.edge_set.map);
  const Division division = divide(edges, plan[0], 0);
  search.spend(division);
  Plan below[2];
  search.context.pool.for_each(
      2, [&](size_t k) { below[k] = plan_set(search, division.halves[k], depth + 1); });
  for (const Plan& part : below) plan.insert(plan.end(), part.begin(), part.end());
  return plan;
}

}  // namespace

int64_t subtree_cost(Edges edges, const Line*& step, const TreeCosts& costs, Divider& divide,
                     int depth) {
  const Line& partition = *step++;
  if (is_leaf(partition)) return 0;
  const Division division = divide(edges, partition, depth);
  int64_t cost = costs.of(division, edges);
  for (Edges half : division.halves) cost += subtree_cost(half, step, costs, divide, depth + 1);
  return cost;
}

void check_depth(int depth, Vec at) {
  if (depth <= kDeepest) return;
  refuse("its lines lie so thickly that the tree would be more than " + std::to_string(kDeepest) +
             " nodes deep",
         at);
}

Plan plan_subtree(const EdgeSet& edge_set, Edges edges, int depth, const Strategy& strategy,
                  const Context& context) {
  Search search{edge_set, strategy, context, most_splits(edges)};
  return plan_set(search, edges, depth);
}

Plan plan_tree(const EdgeSet& edge_set, std::span<const Strategy> strategies,
               const Context& context) {
  // Progress counts edges in leaves. With both sides of linedefs and split pieces, there are about
  // 1.7 for each input edge.
  context.progress.expect(strategies.size() * edge_set.edges.size() * 17 / 10);
  Plan best;
  int64_t lowest = kUnbounded;
  for (const Strategy& strategy : strategies) {
    Plan plan = plan_subtree(edge_set, edge_set.edges, 0, strategy, context);
    if (strategies.size() == 1) return plan;
    Divider divide(edge_set.map);
    const Line* step = plan.data();
    const int64_t cost = subtree_cost(edge_set.edges, step, strategies[0].costs, divide, 0);
    if (cost >= lowest) continue;
    lowest = cost;
    best = std::move(plan);
  }
  return best;
}

}  // namespace bspforge
