// Chooses every partition of a tree.
#pragma once

#include <vector>

#include "nodes/ranker.hpp"

namespace bspforge {

// A tree's partitions in preorder, front first. A line without direction stands for a subsector.
using Plan = std::vector<Line>;

inline bool is_leaf(const Line& step) { return step.delta == Point{}; }

// The step after the subtree that starts at one.
inline const Line* end_of(const Line* step) {
  for (int open = 1; open; ++step) open += is_leaf(*step) ? -1 : 1;
  return step;
}

// Throws Unbuildable if a tree is so deep that recursion could overflow an engine's stack, or ours.
void check_depth(int depth, Vec at);

// What the parts of a finished tree cost.
struct TreeCosts {
  int64_t split, subsector;
  int64_t fractional_split, tiny_split;  // added to `split` for such a split; see Division
  int64_t visit;  // for each seg below each node, so it measures the tree's depth

  // Whether a subtree is too cheap to be worth improving: at most three subsectors and no split.
  bool is_trivial(int64_t cost) const {
    return cost < 2 * subsector + std::min(split, 3 * subsector / 2);
  }

  // One node, with the subsector that it adds.
  int64_t of(const Division& division, Edges edges) const {
    return of(division, visit ? traffic(edges) : 0);
  }
  int64_t of(const Division& division, int64_t traffic) const {
    return (division.splits + int64_t{kPreciousSplits} * division.precious) * split +
           division.fractional_splits * fractional_split + division.tiny_splits * tiny_split +
           subsector + traffic * visit / kUsualTraffic;
  }
};

// What the subtree that starts at `step` costs. Moves `step` past it.
int64_t subtree_cost(Edges edges, const Line*& step, const TreeCosts& costs, Divider& divide,
                     int depth);

struct Strategy {
  PartitionWeights weights;
  TreeCosts costs;
  // A set of at most `lookahead_edges` finishes its best `lookahead_width` partitions greedily and
  // keeps the one that ends cheapest: the pilot method (Duin and Voss, 1999).
  size_t lookahead_edges, lookahead_width;
  size_t lookahead_pairs;  // lines through two vertices that compete for those places
};

// Plans the subtree of some of the edges, whose root is `depth` nodes down.
Plan plan_subtree(const EdgeSet& edge_set, Edges edges, int depth, const Strategy& strategy,
                  const Context& context);

// The most splits that a tree may have. Real maps split about one seg in ten.
inline int64_t most_splits(Edges edges) { return 100'000 + 4 * int64_t(edges.size()); }

// Plans a tree with each strategy, and returns the cheapest by the first strategy's costs. Throws
// Unbuildable if crossing lines cause far more splits than any real map has.
Plan plan_tree(const EdgeSet& edge_set, std::span<const Strategy> strategies,
               const Context& context);

}  // namespace bspforge
