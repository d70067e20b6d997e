// A convex map needs no node, but Odamex refuses an empty NODES.
#pragma once

#include "nodes/tree.hpp"

namespace bspforge {

// A line across the map from one of its corners, to another if possible.
std::optional<Line> diagonal_of(const Soup& soup);

// For a map that has no such line: puts its last seg behind that seg's own line.
void add_root(const Soil& soil, Tree& tree);

}  // namespace bspforge
