// Cuts a plan into subtrees that can be searched side by side.
#pragma once

#include "nodes/search.hpp"

namespace bspforge {

// A stretch of a plan: a whole subtree with its edges, or one step above those, without.
struct Part {
  Plan plan;
  std::vector<Edge> edges;
  int depth;
};

// In the plan's order, with at most `most` edges in any subtree that is more than a leaf.
std::vector<Part> cut_up(const Soup& soup, const Plan& plan, size_t most);

Plan joined(std::span<const Part> parts);

}  // namespace bspforge
