#include "relief/pruning.hpp"

#include "base/scramble.hpp"
#include "search/deepening.hpp"

namespace bspforge::relief {
namespace {

using namespace views;

// A subsector or seg that no glimpse sees is still seen by some view.
constexpr float kUnseen = 0.01f;

constexpr size_t kFewEdges = 12, kFewestGlimpses = 8;

class Pruner {
 public:
  Pruner(const Workshop& workshop, uint64_t seed, const Context& context)
      : shop_(workshop),
        context_(context),
        chooser_(workshop.soup, workshop.strategy.taste, context),
        divide_(workshop.soup.map),
        renderer_(workshop.surfaces),
        counter_(seed) {}

  // From the root down, each node tries other partitions and keeps the cheapest whole subtree.
  void improve(Edges edges, int depth, Plan plan, std::vector<Glimpse> glimpses,
               size_t last_deepened, Plan& result) {
    if (plan.size() == 1 || glimpses.empty() || shop_.stop()) {
      result.insert(result.end(), plan.begin(), plan.end());
      return;
    }
    const bool deepens = 8 * edges.size() < last_deepened && edges.size() > kFewEdges;
    if (deepens) last_deepened = edges.size();
    challenge(edges, depth, plan, glimpses, deepens);
    const Line *front = &plan[1], *back = end_of(front), *end = end_of(back);
    std::array<std::vector<Glimpse>, 2> below =
        descend(edges, plan, size_t(back - plan.data()), glimpses);
    glimpses = {};
    result.push_back(plan[0]);
    const Division division = divide_(edges, plan[0], depth);
    improve(division.halves[0], depth + 1, {front, back}, std::move(below[0]), last_deepened,
            result);
    improve(division.halves[1], depth + 1, {back, end}, std::move(below[1]), last_deepened, result);
  }

 private:
  uint64_t random() { return scramble(counter_++); }

  std::optional<Scene> scene_of(Edges edges, const Plan& plan, Growth* growth = nullptr) const {
    const Tree tree = grow_tree(shop_.soil, edges, plan, context_.pool, growth);
    if (tree.subsectors.empty()) return std::nullopt;
    return Scene(shop_.surfaces, tree);
  }

  // What each glimpse costs. It stops early once it is unlikely to beat a rival.
  std::vector<float> costs_of(Edges edges, const Plan& plan, const std::vector<Glimpse>& glimpses,
                              const std::vector<float>& rival) {
    std::vector<float> costs;
    const std::optional<Scene> scene = scene_of(edges, plan);
    if (!scene) return costs;
    const float planes = kUnseen * float(scene->subsectors.size()),
                segs = kUnseen * float(scene->segs.size());
    double lag = 0, squares = 0;
    for (const auto& [frame, weights] : glimpses) {
      renderer_.resume(frame);
      const Counts& counts = renderer_.walk(*scene, [](int32_t) {});
      costs.push_back(
          weights[kVisplanes] * (float(counts[kVisplanes] - frame.counts[kVisplanes]) + planes) +
          weights[kDrawsegs] * (float(counts[kDrawsegs] - frame.counts[kDrawsegs]) + segs));
      if (rival.empty()) continue;
      const double gap = costs.back() - rival[costs.size() - 1];
      lag += gap;
      squares += gap * gap;
      const bool is_last = costs.size() == glimpses.size();
      const bool trails = lag >= 0 && costs.size() >= kFewestGlimpses && 2 * lag * lag >= squares;
      if (trails || (is_last && lag >= 0)) return {};
    }
    return costs;
  }

  Plan deepened(Edges edges, int depth, const Plan& plan) {
    int64_t heat = 0;
    for (const Edge& edge : edges) heat += shop_.tariff.of_leaf({&edge, 1});
    const int64_t base = heat / (30 * std::ssize(edges)) + 1;
    Strategy strategy = shop_.strategy;
    strategy.prices = {
        .split = base, .subsector = base / 2, .rough = base / 5, .crumb = 2 * base, .visit = 0};
    const Attempt attempt{
        strategy,   {shop_.width, 6 * strategy.pilot_pairs, 2 * strategy.pilot_pairs / 3},
        random(),   shop_.work_per_edge * std::ssize(edges),
        shop_.stop, [&](Edges leaf) { return shop_.tariff.of_leaf(leaf); }};
    return deepen(shop_.soup, edges, depth, plan, attempt, context_);
  }

  void challenge(Edges edges, int depth, Plan& plan, const std::vector<Glimpse>& glimpses,
                 bool deepens) {
    std::vector<float> best = costs_of(edges, plan, glimpses, {});
    if (best.empty()) return;
    const int32_t precious = precious_splits(edges, plan, depth);
    const auto offer = [&](Plan trial) {
      if (trial == plan || trial.size() == 1) return;
      std::vector<float> costs = costs_of(edges, trial, glimpses, best);
      if (costs.empty() || precious_splits(edges, trial, depth) > precious) return;
      best = std::move(costs);
      plan = std::move(trial);
    };
    if (deepens) offer(deepened(edges, depth, plan));
    Line ranked[kMostRanked];
    const size_t found =
        chooser_.rank(edges, depth, {ranked, std::min(2 * shop_.width, kMostRanked)},
                      shop_.strategy.pilot_pairs, random());
    for (size_t i = 0; i < std::min(found, shop_.width) && !shop_.stop(); ++i) {
      std::swap(ranked[i], ranked[i + random() % (found - i)]);
      Plan trial{ranked[i]};
      const bool afresh = ranked[i] == plan[0] || (edges.size() < 40 && random() % 2);
      for (Edges half : divide_(edges, ranked[i], depth).halves) {
        finish(half, depth + 1, afresh ? nullptr : plan.data(), trial);
      }
      offer(std::move(trial));
    }
  }

  // Plans a set along the partitions of a `model` for a larger one, which earlier rounds have
  // refined, or greedily where there is none.
  void finish(Edges edges, int depth, const Line* model, Plan& plan) {
    Line greedy[2];
    const size_t found =
        edges.size() > 24 && model
            ? 1
            : chooser_.rank(edges, depth, {greedy, model || random() % 4 ? 1u : 2u});
    if (found == 0) return void(plan.emplace_back());
    for (; model && !is_leaf(*model);) {
      const uint8_t reached = sides_reached(edges, *model, shop_.soup.map);
      if (reached == kBothSides) break;
      model = reached == kFront ? model + 1 : end_of(model + 1);
    }
    if (model && is_leaf(*model)) return finish(edges, depth, nullptr, plan);
    const Line partition = model ? *model : greedy[found - 1];
    plan.push_back(partition);
    const Division division = divide_(edges, partition, depth);
    finish(division.halves[0], depth + 1, model ? model + 1 : nullptr, plan);
    finish(division.halves[1], depth + 1, model ? end_of(model + 1) : nullptr, plan);
  }

  int32_t precious_splits(Edges edges, const Plan& plan, int depth) {
    if (std::ranges::none_of(edges, [](const Edge& edge) { return edge.precious; })) return 0;
    const Line* step = plan.data();
    return int32_t(price(edges, step, {1, 0, 0, 0, 0}, divide_, depth) / kPreciousSplits);
  }

  // The glimpses of the two subtrees, the second of which starts at step `back`.
  std::array<std::vector<Glimpse>, 2> descend(Edges edges, const Plan& plan, size_t back,
                                              const std::vector<Glimpse>& glimpses) {
    std::array<std::vector<Glimpse>, 2> below;
    Growth growth;
    const std::optional<Scene> scene = scene_of(edges, plan, &growth);
    if (!scene) return below;
    for (const Glimpse& glimpse : glimpses) {
      renderer_.resume(glimpse.frame);
      renderer_.walk(*scene, [&](int32_t child) {
        for (int half : {0, 1}) {
          if (child >= 0 && growth[half ? back : 1] == child)
            below[half].push_back({renderer_.frame(), glimpse.weights});
        }
      });
    }
    return below;
  }

  const Workshop& shop_;
  const Context& context_;
  Chooser chooser_;
  Divider divide_;
  Renderer renderer_;
  uint64_t counter_;
};

}  // namespace

Plan prune(const Workshop& workshop, Edges edges, int depth, const Plan& plan,
           std::vector<Glimpse> glimpses, uint64_t seed, const Context& context) {
  Plan result;
  Pruner(workshop, seed, context)
      .improve(edges, depth, plan, std::move(glimpses), SIZE_MAX, result);
  return result;
}

}  // namespace bspforge::relief
