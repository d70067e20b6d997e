// The grid of linedefs that the engine collides with.
#pragma once

#include <vector>

#include "base/map.hpp"
#include "blockmap/origin.hpp"

namespace bspforge {

struct BlockmapSpec {
  Shifts shifts;
  bool zero_first, zero_last;  // every list starts, or ends, with an extra 0
  bool share_equal;            // blocks with equal lists use one
  bool share_subsets;          // a block may use a list that has more than its own lines
  // Also tried, with shared tails, if the blockmap is otherwise too large for vanilla.
  Shifts fallback_shifts;
  int64_t offset_limit;  // every list must start within this many words of the lump's start
};

// The words of the BLOCKMAP lump, not yet cut down to 16 bits. Empty if a list would start beyond
// `spec.offset_limit`.
std::vector<int32_t> build_blockmap(const Map& map, const BlockmapSpec& spec,
                                    const Context& context);

}  // namespace bspforge
