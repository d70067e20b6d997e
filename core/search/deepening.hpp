// Improves the plan of a small set of edges by nested look-ahead, remembering every set it solves.
#pragma once

#include <functional>

#include "nodes/search.hpp"

namespace bspforge {

// How many alternatives the search tries at each node.
struct SearchBreadth {
  size_t width;         // partitions finished greedily at each node
  size_t pairs;         // lines through two vertices that compete for those places
  size_t greedy_pairs;  // the same, within each greedy finish
  // Nothing else is tried where a partition splits nothing. That can never cost a split later.
  bool takes_free_cuts = false;
};

struct SearchSpec {
  Strategy strategy;
  SearchBreadth breadth;
  uint64_t seed;
  int64_t work;                                  // it ends after dividing about this many edges
  std::function<bool()> stop;                    // or when this returns true
  std::function<int64_t(Edges)> leaf_cost = {};  // added to the strategy's costs for each subsector
};

// Returns a plan that costs no more than `plan`.
Plan deepen(const EdgeSet& edge_set, Edges edges, int depth, const Plan& plan,
            const SearchSpec& spec, const Context& context);

}  // namespace bspforge
