// Gathers the cells whose views overflow into connected areas.
#pragma once

#include "render_limits/sampling.hpp"

namespace bspforge::render_limits {

struct Area {
  Sample worst;
  Box box;  // around its cells, in map units
  std::vector<int32_t> cells;
};

// The samples all pass the resource's limit. Cells that share a side or a corner are connected.
// The worst area comes first.
std::vector<Area> areas_of(std::vector<Sample> samples, Resource resource, const Grid& grid);

}  // namespace bspforge::render_limits
