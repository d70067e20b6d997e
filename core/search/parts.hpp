// Cuts a plan into subtrees that can be searched in parallel.
#pragma once

#include "nodes/search.hpp"

namespace bspforge {

// A consecutive range of a plan. It is either a whole subtree, with its edges, or a single
// partition above the subtrees, with no edges.
struct Part {
  Plan plan;
  std::vector<Edge> edges;
  int depth;
};

// In the plan's order, with at most `most` edges in any subtree that is more than a leaf.
std::vector<Part> cut_up(const EdgeSet& edge_set, const Plan& plan, size_t most);

Plan joined(std::span<const Part> parts);

}  // namespace bspforge
