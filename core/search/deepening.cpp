// Different orders of partitions keep arriving at the same sets of edges. So the search is over a
// table of sets, each with the best first partition known for it. Level 0 is greedy. Level n
// finishes the best-ranked partitions greedily, searches the cheapest few at level n - 1, and the
// winner at level n.
#include "search/deepening.hpp"

#include <bit>

#include "base/splitmix.hpp"

namespace bspforge {
namespace {

constexpr size_t kMostSlots = 1 << 20;  // 40 MB
constexpr int kDeepestLevel = 6;

uint64_t fingerprint(Edges edges) {
  const auto bits = [](Vec p) {
    return std::bit_cast<uint64_t>(p.x) + std::rotl(std::bit_cast<uint64_t>(p.y), 32);
  };
  uint64_t sum = 0;
  for (const Edge& e : edges) {
    sum += splitmix64(splitmix64(bits(e.a)) + bits(e.b) +
                      splitmix64(e.side << 3 | e.sides << 1 | e.settled));
  }
  return sum | 1;
}

class Deepener {
 public:
  Deepener(const EdgeSet& edge_set, const SearchSpec& spec, const Context& context)
      : map_(edge_set.map),
        spec_(spec),
        costs_(spec.strategy.costs),
        ranker_(edge_set, spec.strategy.weights, context),
        divide_(edge_set.map),
        table_(std::clamp<size_t>(std::bit_ceil(size_t(spec.work) / 16), 1 << 12, kMostSlots)),
        work_(spec.work) {}

  Plan run(Edges edges, int depth, const Plan& start) {
    const Line* step = start.data();
    store_plan(edges, depth, step);
    for (int level = 1; level <= kDeepestLevel && !spent_; ++level) solve(edges, depth, level);
    Plan plan;
    read_plan(edges, depth, plan);
    return plan;
  }

 private:
  struct Entry {
    uint64_t key = 0;
    Line best;
    int64_t cost = 0;
    int level = 0;
  };
  struct Choice {
    Line line;
    int64_t cost;
  };

  // The slot that holds this set, or the free slot where it would go.
  Entry& slot(uint64_t key) {
    size_t at = size_t(key >> 32);
    while (table_[at &= table_.size() - 1].key && table_[at].key != key) ++at;
    return table_[at];
  }

  void store(uint64_t key, const Choice& choice, int level) {
    if (!slot(key).key && ++used_ > table_.size() / 4 * 3) grow();
    Entry& entry = slot(key);
    if (!entry.key || choice.cost <= entry.cost)
      entry = {key, choice.line, choice.cost, entry.level};
    entry.level = std::max(entry.level, level);
  }

  // A greedy finish cannot stop half way, so the table may have to pass its limit for the last one.
  void grow() {
    std::vector<Entry> old(2 * table_.size());
    old.swap(table_);
    for (const Entry& entry : old) {
      if (entry.key) slot(entry.key) = entry;
    }
  }

  bool is_spent() {
    return spent_ = spent_ || work_ <= 0 || used_ > kMostSlots / 8 * 5 || spec_.stop();
  }

  // Stores every subtree of a plan in the table, and returns the plan's cost.
  int64_t store_plan(Edges edges, int depth, const Line*& step) {
    Choice choice{*step++, 0};
    if (!is_leaf(choice.line)) {
      const Division division = divide_(edges, choice.line, depth);
      choice.cost = costs_.of(division, edges);
      for (Edges half : division.halves) choice.cost += store_plan(half, depth + 1, step);
    } else if (spec_.leaf_cost) {
      choice.cost = spec_.leaf_cost(edges);
    }
    store(fingerprint(edges), choice, 0);
    return choice.cost;
  }

  // Appends the best plan that the table holds for the edges.
  void read_plan(Edges edges, int depth, Plan& plan) {
    Line line = slot(fingerprint(edges)).best;
    // The stored partition is checked, so that a collision of fingerprints cannot produce an
    // invalid tree.
    if ((is_leaf(line) || !separates(edges, line, map_)) && !ranker_.rank(edges, depth, {&line, 1}))
      line = {};
    plan.push_back(line);
    if (is_leaf(line)) return;
    for (Edges half : divide_(edges, line, depth).halves) read_plan(half, depth + 1, plan);
  }

  int64_t cost_under(Edges edges, const Line& partition, int depth, int level) {
    work_ -= int64_t(edges.size());
    const Division division = divide_(edges, partition, depth);
    int64_t cost = costs_.of(division, edges);
    for (Edges half : division.halves) cost += solve(half, depth + 1, level);
    return cost;
  }

  int64_t solve(Edges edges, int depth, int level) {
    const uint64_t key = fingerprint(edges);
    if (!slot(key).key) {
      Choice greedy{{}, 0};
      if (ranker_.rank(edges, depth, {&greedy.line, 1}, spec_.breadth.greedy_pairs,
                       key ^ spec_.seed)) {
        greedy.cost = cost_under(edges, greedy.line, depth, 0);
      } else if (spec_.leaf_cost) {
        greedy.cost = spec_.leaf_cost(edges);
      }
      store(key, greedy, 0);
    }
    const Entry known = slot(key);
    if (known.level >= level || costs_.is_trivial(known.cost) || is_spent()) return known.cost;
    if (!separates(edges, known.best, map_))
      return known.cost;  // another set with this fingerprint
    store(key, look_ahead(edges, depth, level, known), level);
    return slot(key).cost;
  }

  Choice look_ahead(Edges edges, int depth, int level, const Entry& known) {
    const SearchBreadth& breadth = spec_.breadth;
    const auto is_free = [&](const Line& line) {
      return breadth.takes_free_cuts && divide_(edges, line, depth).splits == 0;
    };
    if (is_free(known.best)) return {known.best, cost_under(edges, known.best, depth, level)};
    std::vector<Line> ranked(std::min(breadth.width, kMostRanked));
    ranked.resize(ranker_.rank(edges, depth, ranked, breadth.pairs,
                               splitmix64(known.key + spec_.seed + level)));
    if (!ranked.empty() && is_free(ranked[0])) ranked.resize(1);
    std::vector<Choice> choices{{known.best, cost_under(edges, known.best, depth, 0)}};
    for (const Line& line : ranked) {
      if (line != known.best && !is_spent())
        choices.push_back({line, cost_under(edges, line, depth, 0)});
    }
    std::ranges::stable_sort(choices, {}, &Choice::cost);
    for (int next = 1; next < level; ++next) {
      choices.resize(std::min(choices.size(), std::max<size_t>(2, level - next)));
      for (Choice& choice : choices) choice.cost = cost_under(edges, choice.line, depth, next);
      std::ranges::stable_sort(choices, {}, &Choice::cost);
    }
    return {choices[0].line, cost_under(edges, choices[0].line, depth, level)};
  }

  const Map& map_;
  const SearchSpec& spec_;
  const TreeCosts& costs_;
  PartitionRanker ranker_;
  Divider divide_;
  std::vector<Entry> table_;
  size_t used_ = 0;
  int64_t work_;
  bool spent_ = false;
};

}  // namespace

Plan deepen(const EdgeSet& edge_set, Edges edges, int depth, const Plan& plan,
            const SearchSpec& spec, const Context& context) {
  return Deepener(edge_set, spec, context).run(edges, depth, plan);
}

}  // namespace bspforge
