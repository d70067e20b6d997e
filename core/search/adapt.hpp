// Turns a stored tree, from any builder, into a plan for the map as it is now.
#pragma once

#include "nodes/search.hpp"
#include "nodes/tree.hpp"

namespace bspforge {

// Keeps the partitions that still divide the edges, and plans anew where the map has changed. The
// nodes must pass is_well_formed. Throws Unbuildable if following them takes far too many splits.
Plan adapt(const EdgeSet& edge_set, std::span<const Tree::Node> nodes, const Strategy& strategy,
           const Context& context);

}  // namespace bspforge
