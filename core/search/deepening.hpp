// Improves the plan of a small set of edges by nested look-ahead, remembering every set it solves.
#pragma once

#include <functional>

#include "nodes/search.hpp"

namespace bspforge {

struct Breadth {
  size_t width;         // partitions finished greedily at each node
  size_t pairs;         // lines through two vertices that compete for those places
  size_t greedy_pairs;  // and that compete in the greedy finishes
};

struct Attempt {
  Strategy strategy;
  Breadth breadth;
  uint64_t seed;
  int64_t work;                                  // it ends after dividing about this many edges
  std::function<bool()> stop;                    // or when this says so
  std::function<int64_t(Edges)> leaf_cost = {};  // on top of the strategy's prices
};

// Returns a plan that costs no more than `plan`.
Plan deepen(const Soup& soup, Edges edges, int depth, const Plan& plan, const Attempt& attempt,
            const Context& context);

}  // namespace bspforge
