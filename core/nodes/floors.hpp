// A subsector's floor as a renderer finds it without GL nodes: its cell (the region that the
// partitions above it leave), less what is behind its segs. Where a seg is missing, the floor leaks
// out through the wall.
#pragma once

#include <functional>

#include "base/pool.hpp"
#include "nodes/leaf.hpp"
#include "nodes/polygon.hpp"
#include "nodes/tree.hpp"

namespace bspforge {

// The part of the whole coordinate range that is in front of all these lines.
Polygon cell_of(std::span<const Line> path);

// Calls visit(subsector, floor) for each one below `child` that has floor within `cell`.
void for_each_floor(const Map& map, const Tree& tree, int32_t child, Polygon cell, const Pool& pool,
                    const std::function<void(int32_t, const Polygon&)>& visit);

// Marks those of a leaf's pieces that round to nothing, but without which its floor would reach
// more than a unit past their wall. `path` has the partitions above the leaf.
void mark_closing_pieces(std::vector<Piece>& pieces, std::span<const Line> path);

}  // namespace bspforge
