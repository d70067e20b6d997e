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
  int64_t split = 100, subsector = 100;
  int64_t rough = 10, crumb = 200;  // on top of the split; see Division
  int64_t visit = 2;                // for each edge under each node, which stands for depth
};

struct Strategy {
  Taste taste;
  Prices prices;
  // A set of at most `pilot_edges` finishes its best `pilot_width` partitions greedily and keeps
  // the one that ends cheapest: the pilot method (Duin and Voss, 1999).
  size_t pilot_edges = 0, pilot_width = 1;
};

// Greedy, on a sample of the candidates.
inline constexpr Strategy kFast{.taste = {.candidates = 96}, .prices = {}};

// Tuned on freedoom1.wad for splits and subsectors, at a mean depth near 12.
inline constexpr Strategy kNormal{
    .taste = {.balance = 0.35f, .peel = 2}, .prices = {}, .pilot_edges = 100, .pilot_width = 4};

// Throws Unbuildable if crossing lines multiply the segs beyond reason.
Plan plan_tree(const Soup& soup, const Strategy& strategy, const Context& context);

}  // namespace bspforge
