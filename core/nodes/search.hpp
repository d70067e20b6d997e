// Chooses every partition of a tree.
#pragma once

#include <vector>

#include "nodes/chooser.hpp"

namespace bspforge {

// A tree's partitions in preorder, front first. A line without direction stands for a subsector.
using Plan = std::vector<Line>;

inline bool is_leaf(const Line& step) { return step.delta == Point{}; }

// What the parts of a finished tree cost, in hundredths of a split.
struct Prices {
  int64_t split, subsector;
  int64_t rough, crumb;  // on top of the split; see Division
  int64_t visit;         // for each edge under each node, which stands for depth

  // One node, with the subsector that it adds.
  int64_t of(size_t edges, const Division& division) const {
    return (division.splits + int64_t{kPreciousSplits} * division.precious) * split +
           division.rough * rough + division.crumbs * crumb + subsector + int64_t(edges) * visit;
  }
};

struct Strategy {
  Taste taste;
  Prices prices;
  // A set of at most `pilot_edges` finishes its best `pilot_width` partitions greedily and keeps
  // the one that ends cheapest: the pilot method (Duin and Voss, 1999).
  size_t pilot_edges, pilot_width;
};

// Plans a tree with each strategy, and returns the cheapest by the first one's prices. Throws
// Unbuildable if crossing lines multiply the segs beyond reason.
Plan plan_tree(const Soup& soup, std::span<const Strategy> strategies, const Context& context);

}  // namespace bspforge
