// If a set of edges has a tree without splits, so has every subset. A partition that splits nothing
// therefore never rules such a tree out. Any such partition can also be moved until it passes
// through two vertices. So it is enough to take the first one found among all vertex pairs, without
// backtracking.
#include "search/split_free.hpp"

namespace bspforge {
namespace {

constexpr size_t kEveryPair = 1 << 20;

// Balance only breaks ties.
constexpr PartitionWeights kNoSplit{.candidates = kEveryPair,
                                    .balance = 0.001f,
                                    .depth = 0,
                                    .imbalance_bonus = 0,
                                    .collinear_bonus = 0.001f,
                                    .off_linedef_penalty = 0,
                                    .soft_depth_limit = 1 << 20};

bool extend(PartitionRanker& ranker, Divider& divide, Edges edges, int depth, Plan& plan) {
  Line ranked[kMostRanked];
  // The float tally misses a split close to an edge's end, so each candidate is checked by exact
  // division.
  for (size_t wanted : {size_t{1}, kMostRanked}) {
    const size_t found = ranker.rank(edges, depth, {ranked, wanted}, kEveryPair);
    if (found == 0) return plan.emplace_back(), true;
    for (const Line& line : std::span(ranked, found)) {
      const Division division = divide(edges, line, depth);
      if (division.splits || division.precious) continue;
      plan.push_back(line);
      return extend(ranker, divide, division.halves[0], depth + 1, plan) &&
             extend(ranker, divide, division.halves[1], depth + 1, plan);
    }
  }
  return false;
}

}  // namespace

std::optional<Plan> plan_without_splits(const EdgeSet& edge_set, const Context& context) {
  PartitionRanker ranker(edge_set, kNoSplit, context);
  Divider divide(edge_set.map);
  Plan plan;
  if (!extend(ranker, divide, edge_set.edges, 0, plan)) return std::nullopt;
  return plan;
}

}  // namespace bspforge
