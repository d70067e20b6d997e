// A cut that splits nothing is never a mistake: a tree without splits, kept to either half, is
// still one. And any such cut can be turned until it meets two vertices. So taking the first that
// is found among all vertex pairs decides the question, without going back.
#include "search/split_free.hpp"

namespace bspforge {
namespace {

constexpr size_t kEveryPair = 1 << 20;

// Balance only breaks ties.
constexpr Taste kNoSplit{.candidates = kEveryPair,
                         .balance = 0.001f,
                         .level = 0,
                         .peel = 0,
                         .along = 0.001f,
                         .detour = 0,
                         .deep = 1 << 20};

bool extend(Chooser& chooser, Divider& divide, Edges edges, int depth, Plan& plan) {
  Line ranked[kMostRanked];
  // The tally overlooks a split close to an end, so the exact division has the last word.
  for (size_t wanted : {size_t{1}, kMostRanked}) {
    const size_t found = chooser.rank(edges, depth, {ranked, wanted}, kEveryPair);
    if (found == 0) return plan.emplace_back(), true;
    for (const Line& line : std::span(ranked, found)) {
      const Division division = divide(edges, line, depth);
      if (division.splits || division.precious) continue;
      plan.push_back(line);
      return extend(chooser, divide, division.halves[0], depth + 1, plan) &&
             extend(chooser, divide, division.halves[1], depth + 1, plan);
    }
  }
  return false;
}

}  // namespace

std::optional<Plan> plan_without_splits(const Soup& soup, const Context& context) {
  Chooser chooser(soup, kNoSplit, context);
  Divider divide(soup.map);
  Plan plan;
  if (!extend(chooser, divide, soup.edges, 0, plan)) return std::nullopt;
  return plan;
}

}  // namespace bspforge
