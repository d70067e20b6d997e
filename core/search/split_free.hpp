// Finds a tree without any split, if there is one.
#pragma once

#include <optional>

#include "nodes/search.hpp"

namespace bspforge {

// Takes up to the cube of the number of edges at a node, so it is for small maps.
std::optional<Plan> plan_without_splits(const EdgeSet& edge_set, const Context& context);

}  // namespace bspforge
