// Chooses every partition of a tree.
#pragma once

#include <vector>

#include "nodes/chooser.hpp"

namespace bspforge {

// A tree's partitions in preorder, front first. A line without direction stands for a subsector.
using Plan = std::vector<Line>;

inline bool is_leaf(const Line& step) { return step.delta == Point{}; }

// The step after the subtree that starts at one.
inline const Line* end_of(const Line* step) {
  for (int open = 1; open; ++step) open += is_leaf(*step) ? -1 : 1;
  return step;
}

// Throws Unbuildable past a depth that any engine's stack, and ours, has room for.
void check_depth(int depth, Vec at);

// What the parts of a finished tree cost.
struct Prices {
  int64_t split, subsector;
  int64_t rough, crumb;  // on top of the split; see Division
  int64_t visit;         // for each seg under each node, which stands for depth

  // Up to three subsectors without a split leave next to nothing to gain.
  bool is_trivial(int64_t cost) const {
    return cost < 2 * subsector + std::min(split, 3 * subsector / 2);
  }

  // One node, with the subsector that it adds.
  int64_t of(const Division& division) const {
    return (division.splits + int64_t{kPreciousSplits} * division.precious) * split +
           division.rough * rough + division.crumbs * crumb + subsector +
           division.traffic * visit / kUsualTraffic;
  }
};

// What the subtree that starts at `step` costs. Moves `step` past it.
int64_t price(Edges edges, const Line*& step, const Prices& prices, Divider& divide, int depth);

struct Strategy {
  Taste taste;
  Prices prices;
  // A set of at most `pilot_edges` finishes its best `pilot_width` partitions greedily and keeps
  // the one that ends cheapest: the pilot method (Duin and Voss, 1999).
  size_t pilot_edges, pilot_width;
  size_t pilot_pairs;  // lines through two vertices that compete for those places
};

// Plans a tree with each strategy, and returns the cheapest by the first one's prices. Throws
// Unbuildable if crossing lines multiply the segs beyond reason.
Plan plan_tree(const Soup& soup, std::span<const Strategy> strategies, const Context& context);

}  // namespace bspforge
