#include "overflow/subtree.hpp"

#include "base/splitmix.hpp"
#include "search/deepening.hpp"

namespace bspforge::overflow {
namespace {

using namespace render_limits;

// Every subsector and seg costs this much even if no snapshot sees it, since views outside the
// sample do.
constexpr float kUnseenCost = 0.01f;

// A set with no more edges than this is not worth a call of deepen().
constexpr size_t kFewEdges = 12;
// A plan is compared on at least this many snapshots before it is given up.
constexpr size_t kFewestSnapshots = 8;

class SubtreeImprover {
 public:
  SubtreeImprover(const RoundContext& round, uint64_t seed, const Context& context)
      : round_(round),
        context_(context),
        ranker_(round.edge_set, round.strategy.weights, context),
        divide_(round.edge_set.map),
        renderer_(round.surfaces),
        counter_(seed) {}

  // From the root down, each node tries other partitions and keeps the cheapest whole subtree.
  void improve(Edges edges, int depth, Plan plan, std::vector<ViewSnapshot> snapshots,
               size_t last_deepened, Plan& result) {
    if (plan.size() == 1 || snapshots.empty() || round_.stop()) {
      result.insert(result.end(), plan.begin(), plan.end());
      return;
    }
    const bool deepens = 8 * edges.size() < last_deepened && edges.size() > kFewEdges;
    if (deepens) last_deepened = edges.size();
    try_alternatives(edges, depth, plan, snapshots, deepens);
    const Line *front = &plan[1], *back = end_of(front), *end = end_of(back);
    std::array<std::vector<ViewSnapshot>, 2> below =
        descend(edges, plan, size_t(back - plan.data()), snapshots);
    snapshots = {};
    result.push_back(plan[0]);
    const Division division = divide_(edges, plan[0], depth);
    improve(division.halves[0], depth + 1, {front, back}, std::move(below[0]), last_deepened,
            result);
    improve(division.halves[1], depth + 1, {back, end}, std::move(below[1]), last_deepened, result);
  }

 private:
  uint64_t random() { return splitmix64(counter_++); }

  std::optional<RenderTree> render_tree_of(Edges edges, const Plan& plan,
                                           StepChildren* step_children = nullptr) const {
    const Tree tree = emit_tree(round_.emit_context, edges, plan, context_.pool, step_children);
    if (tree.subsectors.empty()) return std::nullopt;
    return RenderTree(round_.surfaces, tree);
  }

  // The cost of a plan for each snapshot. Returns nothing as soon as the plan is unlikely to beat
  // the costs `to_beat`.
  std::vector<float> costs_of(Edges edges, const Plan& plan,
                              const std::vector<ViewSnapshot>& snapshots,
                              const std::vector<float>& to_beat) {
    std::vector<float> costs;
    const std::optional<RenderTree> render_tree = render_tree_of(edges, plan);
    if (!render_tree) return costs;
    const float planes = kUnseenCost * float(render_tree->subsectors.size()),
                segs = kUnseenCost * float(render_tree->segs.size());
    double excess = 0, squares = 0;
    for (const auto& [frame, weights] : snapshots) {
      renderer_.resume(frame);
      const Counts& counts = renderer_.walk(*render_tree, [](int32_t) {});
      costs.push_back(
          weights[kVisplanes] * (float(counts[kVisplanes] - frame.counts[kVisplanes]) + planes) +
          weights[kDrawsegs] * (float(counts[kDrawsegs] - frame.counts[kDrawsegs]) + segs));
      if (to_beat.empty()) continue;
      const double gap = costs.back() - to_beat[costs.size() - 1];
      excess += gap;
      squares += gap * gap;
      const bool is_last = costs.size() == snapshots.size();
      const bool is_worse =
          excess >= 0 && costs.size() >= kFewestSnapshots && 2 * excess * excess >= squares;
      if (is_worse || (is_last && excess >= 0)) return {};
    }
    return costs;
  }

  Plan deepened(Edges edges, int depth, const Plan& plan) {
    int64_t total = 0;
    for (const Edge& edge : edges) total += round_.leaf_costs.of_leaf({&edge, 1});
    const int64_t base = total / (30 * std::ssize(edges)) + 1;
    Strategy strategy = round_.strategy;
    strategy.costs = {.split = base,
                      .subsector = base / 2,
                      .fractional_split = base / 5,
                      .tiny_split = 2 * base,
                      .visit = 0};
    const SearchSpec spec{
        strategy,    {round_.width, 6 * strategy.lookahead_pairs, 2 * strategy.lookahead_pairs / 3},
        random(),    round_.work_per_edge * std::ssize(edges),
        round_.stop, [&](Edges leaf) { return round_.leaf_costs.of_leaf(leaf); }};
    return deepen(round_.edge_set, edges, depth, plan, spec, context_);
  }

  void try_alternatives(Edges edges, int depth, Plan& plan,
                        const std::vector<ViewSnapshot>& snapshots, bool deepens) {
    std::vector<float> best = costs_of(edges, plan, snapshots, {});
    if (best.empty()) return;
    const int32_t precious = precious_splits(edges, plan, depth);
    const auto offer = [&](Plan trial) {
      if (trial == plan || trial.size() == 1) return;
      std::vector<float> costs = costs_of(edges, trial, snapshots, best);
      if (costs.empty() || precious_splits(edges, trial, depth) > precious) return;
      best = std::move(costs);
      plan = std::move(trial);
    };
    if (deepens) offer(deepened(edges, depth, plan));
    Line ranked[kMostRanked];
    const size_t found =
        ranker_.rank(edges, depth, {ranked, std::min(2 * round_.width, kMostRanked)},
                     round_.strategy.lookahead_pairs, random());
    for (size_t i = 0; i < std::min(found, round_.width) && !round_.stop(); ++i) {
      std::swap(ranked[i], ranked[i + random() % (found - i)]);
      Plan trial{ranked[i]};
      const bool afresh = ranked[i] == plan[0] || (edges.size() < 40 && random() % 2);
      for (Edges half : divide_(edges, ranked[i], depth).halves) {
        append_plan(half, depth + 1, afresh ? nullptr : plan.data(), trial);
      }
      offer(std::move(trial));
    }
  }

  // Appends a plan for the edges. It reuses the partitions of `model`, an already refined plan for
  // a larger set, and is greedy where there is no model.
  void append_plan(Edges edges, int depth, const Line* model, Plan& plan) {
    Line greedy[2];
    const size_t found =
        edges.size() > 24 && model
            ? 1
            : ranker_.rank(edges, depth, {greedy, model || random() % 4 ? 1u : 2u});
    if (found == 0) return void(plan.emplace_back());
    for (; model && !is_leaf(*model);) {
      const uint8_t reached = sides_reached(edges, *model, round_.edge_set.map);
      if (reached == kBothSides) break;
      model = reached == kFront ? model + 1 : end_of(model + 1);
    }
    if (model && is_leaf(*model)) return append_plan(edges, depth, nullptr, plan);
    const Line partition = model ? *model : greedy[found - 1];
    plan.push_back(partition);
    const Division division = divide_(edges, partition, depth);
    append_plan(division.halves[0], depth + 1, model ? model + 1 : nullptr, plan);
    append_plan(division.halves[1], depth + 1, model ? end_of(model + 1) : nullptr, plan);
  }

  int32_t precious_splits(Edges edges, const Plan& plan, int depth) {
    if (std::ranges::none_of(edges, [](const Edge& edge) { return edge.precious; })) return 0;
    const Line* step = plan.data();
    return int32_t(subtree_cost(edges, step, {1, 0, 0, 0, 0}, divide_, depth) / kPreciousSplits);
  }

  // The snapshots for the two subtrees, the second of which starts at step `back`.
  std::array<std::vector<ViewSnapshot>, 2> descend(Edges edges, const Plan& plan, size_t back,
                                                   const std::vector<ViewSnapshot>& snapshots) {
    std::array<std::vector<ViewSnapshot>, 2> below;
    StepChildren step_children;
    const std::optional<RenderTree> render_tree = render_tree_of(edges, plan, &step_children);
    if (!render_tree) return below;
    for (const ViewSnapshot& snapshot : snapshots) {
      renderer_.resume(snapshot.frame);
      renderer_.walk(*render_tree, [&](int32_t child) {
        for (int half : {0, 1}) {
          if (child >= 0 && step_children[half ? back : 1] == child)
            below[half].push_back({renderer_.frame(), snapshot.weights});
        }
      });
    }
    return below;
  }

  const RoundContext& round_;
  const Context& context_;
  PartitionRanker ranker_;
  Divider divide_;
  Renderer renderer_;
  uint64_t counter_;
};

}  // namespace

Plan improve_subtree(const RoundContext& round, Edges edges, int depth, const Plan& plan,
                     std::vector<ViewSnapshot> snapshots, uint64_t seed, const Context& context) {
  Plan result;
  SubtreeImprover(round, seed, context)
      .improve(edges, depth, plan, std::move(snapshots), SIZE_MAX, result);
  return result;
}

}  // namespace bspforge::overflow
