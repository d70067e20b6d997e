// Improves one subtree by what it costs the views that enter it.
#pragma once

#include <functional>

#include "relief/glimpses.hpp"
#include "relief/tariff.hpp"

namespace bspforge::relief {

struct Workshop {
  const views::Surfaces& surfaces;
  const Soup& soup;
  const Soil& soil;
  const Tariff& tariff;
  const Strategy& strategy;
  size_t width;                // partitions tried at each node
  int64_t work_per_edge;       // of a search by the tariff; see Attempt
  std::function<bool()> stop;  // ends the work early
};

// Returns a plan that costs the glimpses no more than `plan`.
Plan prune(const Workshop& workshop, Edges edges, int depth, const Plan& plan,
           std::vector<Glimpse> glimpses, uint64_t seed, const Context& context);

}  // namespace bspforge::relief
