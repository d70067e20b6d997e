// Turns a plan into a Tree: rounds the vertices, and numbers the segs, subsectors and nodes.
#pragma once

#include <optional>
#include <vector>

#include "nodes/search.hpp"
#include "nodes/tree.hpp"
#include "survey/floor_sectors.hpp"

namespace bspforge {

// How the tree is to be written, which depends on the node format.
struct NodeOutput {
  bool fractional;  // added vertices are not rounded to whole units
  bool closed;      // GL nodes, which are fractional
  bool own_angles;  // a seg's angle is that of its rounded ends
};

// What emit_tree needs besides the plan. It is the same for all trees of one map.
struct EmitContext {
  const Map& map;
  FloorSectors floor_sectors;
  NodeOutput output;
  // For each sector, a side whose seg can give a subsector that sector.
  std::vector<Side> naming_side;
  Box bounds;

  EmitContext(const Map& source, const Survey& survey, const NodeOutput& wanted, const Pool& pool);
};

// For each step of a plan, the child that it became, if any.
using StepChildren = std::vector<std::optional<int32_t>>;

// The edges may be those of a subtree. The tree is empty if none of them gets a seg.
Tree emit_tree(const EmitContext& emit_context, Edges edges, const Plan& plan, const Pool& pool,
               StepChildren* step_children = nullptr);

// Of a whole map. Throws Unbuildable if it would be empty.
Tree emit_tree(const EdgeSet& edge_set, const Plan& plan, const Survey& survey,
               const NodeOutput& output, const Pool& pool);

}  // namespace bspforge
