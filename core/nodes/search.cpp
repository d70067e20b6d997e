#include "nodes/search.hpp"

#include <string>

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
  const Soup& soup;
  const Strategy& strategy;
  const Context& context;
  std::atomic<int64_t> splits_left;

  void spend(const Division& division) {
    if ((splits_left -= division.splits) >= 0) return;
    refuse("its lines cross too often to build a tree", division.halves[0][0].a);
  }
};

// Plans a small set on one thread: greedily first, then improving from the root down.
class Solver {
 public:
  explicit Solver(Search& search)
      : search_(search),
        strategy_(search.strategy),
        chooser_(search.soup, search.strategy.taste, search.context),
        divide_(search.soup.map) {}

  Plan solve(Edges edges, int depth) {
    Draft draft;
    greedy(edges, depth, kUnbounded, draft);
    improve(edges, depth, draft.data());
    return std::move(plan_);
  }

 private:
  // A step of a plan, with the cost and the number of steps of the subtree that it starts.
  struct Step {
    Line line;
    int64_t cost = 0;
    size_t size = 1;
  };
  using Draft = std::vector<Step>;

  // Appends a greedy subtree and returns its cost. Gives up on reaching `bound`.
  int64_t greedy(Edges edges, int depth, int64_t bound, Draft& draft) {
    Line best;
    if (chooser_.rank(edges, depth, {&best, 1})) return finish(edges, best, depth, bound, draft);
    draft.emplace_back();
    return 0;
  }

  // The same, under a given partition.
  int64_t finish(Edges edges, const Line& partition, int depth, int64_t bound, Draft& draft) {
    const Division division = divide_(edges, partition, depth);
    int64_t cost = strategy_.prices.of(division);
    const size_t at = draft.size();
    draft.emplace_back();
    for (Edges half : division.halves) {
      if (cost < bound) cost += greedy(half, depth + 1, bound - cost, draft);
    }
    draft[at] = {partition, cost, draft.size() - at};
    return cost;
  }

  // Returns a draft that beats the greedy one, or nothing.
  Draft challenge(Edges edges, int depth, const Step& incumbent) {
    int64_t bound = incumbent.cost;
    Draft best, trial;
    Line ranked[kMostRanked];
    const size_t found =
        chooser_.rank(edges, depth, {ranked, std::min(strategy_.pilot_width, kMostRanked)},
                      strategy_.pilot_pairs);
    for (size_t i = 0; i < found; ++i) {
      if (ranked[i] == incumbent.line) continue;
      trial.clear();
      const int64_t cost = finish(edges, ranked[i], depth, bound, trial);
      if (cost >= bound) continue;
      bound = cost;
      best.swap(trial);
    }
    return best;
  }

  void improve(Edges edges, int depth, const Step* step) {
    search_.context.pool.throw_if_closed();
    Draft better;
    if (edges.size() <= strategy_.pilot_edges && !strategy_.prices.is_trivial(step->cost)) {
      better = challenge(edges, depth, *step);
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
  Chooser chooser_;
  Divider divide_;
  Plan plan_;
};

Plan plan_set(Search& search, Edges edges, int depth) {
  if (edges.size() <= std::max(kTaskEdges, search.strategy.pilot_edges)) {
    return Solver(search).solve(edges, depth);
  }
  check_depth(depth, edges[0].a);
  Plan plan(1);
  if (!Chooser(search.soup, search.strategy.taste, search.context).rank(edges, depth, plan)) {
    return plan;
  }
  Divider divide(search.soup.map);
  const Division division = divide(edges, plan[0], 0);
  search.spend(division);
  Plan below[2];
  search.context.pool.for_each(
      2, [&](size_t k) { below[k] = plan_set(search, division.halves[k], depth + 1); });
  for (const Plan& part : below) plan.insert(plan.end(), part.begin(), part.end());
  return plan;
}

}  // namespace

int64_t price(Edges edges, const Line*& step, const Prices& prices, Divider& divide, int depth) {
  const Line& partition = *step++;
  if (is_leaf(partition)) return 0;
  const Division division = divide(edges, partition, depth);
  int64_t cost = prices.of(division);
  for (Edges half : division.halves) cost += price(half, step, prices, divide, depth + 1);
  return cost;
}

void check_depth(int depth, Vec at) {
  if (depth <= kDeepest) return;
  refuse("its lines lie so thickly that the tree would be more than " + std::to_string(kDeepest) +
             " nodes deep",
         at);
}

Plan plan_tree(const Soup& soup, std::span<const Strategy> strategies, const Context& context) {
  // Leaves hold both sides of a linedef apart, and split pieces: about 1.7 for each edge.
  context.progress.expect(strategies.size() * soup.edges.size() * 17 / 10);
  Plan best;
  int64_t lowest = kUnbounded;
  for (const Strategy& strategy : strategies) {
    // Real maps split about one seg in ten.
    Search search{soup, strategy, context, 100'000 + 4 * int64_t(soup.edges.size())};
    Plan plan = plan_set(search, soup.edges, 0);
    if (strategies.size() == 1) return plan;
    Divider divide(soup.map);
    const Line* step = plan.data();
    const int64_t cost = price(soup.edges, step, strategies[0].prices, divide, 0);
    if (cost >= lowest) continue;
    lowest = cost;
    best = std::move(plan);
  }
  return best;
}

}  // namespace bspforge
