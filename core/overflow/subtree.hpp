// Improves one subtree by what it costs the views that enter it.
#pragma once

#include <functional>

#include "overflow/leaf_costs.hpp"
#include "overflow/snapshots.hpp"

namespace bspforge::overflow {

// What all the subtrees of one round share.
struct RoundContext {
  const render_limits::Surfaces& surfaces;
  const EdgeSet& edge_set;
  const EmitContext& emit_context;
  const LeafCosts& leaf_costs;
  const Strategy& strategy;
  size_t width;                // partitions tried at each node
  int64_t work_per_edge;       // of a search that uses leaf_costs; see SearchSpec
  std::function<bool()> stop;  // ends the work early
};

// Returns a plan that costs the snapshots' views no more than `plan` does.
Plan improve_subtree(const RoundContext& round, Edges edges, int depth, const Plan& plan,
                     std::vector<ViewSnapshot> snapshots, uint64_t seed, const Context& context);

}  // namespace bspforge::overflow
