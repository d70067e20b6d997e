// Judges a finished tree, which may be another builder's.
#pragma once

#include "nodes/emit.hpp"

namespace bspforge {

// Whether every node's children exist, none has two parents, and the tree is not absurdly deep.
bool is_well_formed(std::span<const Tree::Node> nodes, size_t subsectors);

// Makes a stored tree's rows as the emitter's. `miniseg` is what
// its format has for no linedef. Returns false unless the tree is sound: each drawn side has its
// segs, and they lie in their boxes, on their sides of the partitions, and in convex subsectors of
// one sector. Nothing in the rows is taken on trust.
bool take_over(const Map& map, const NodeOutput& output, uint32_t miniseg, const Pool& pool,
               Tree& tree);

// Of a sound tree's segs, with long ones weighing more, as in TreeStats.
double mean_depth(const Map& map, const Tree& tree, bool closed);

}  // namespace bspforge
