// A convex map needs no node, but Odamex refuses an empty NODES.
#pragma once

#include "nodes/emit.hpp"

namespace bspforge {

// A line across the map from one of its corners, to another if possible.
std::optional<Line> diagonal_of(const EdgeSet& edge_set);

// For a map that has no such line: adds a root node that separates the last seg from the others,
// along that seg's own line.
void add_root(const EmitContext& emit_context, Tree& tree);

}  // namespace bspforge
