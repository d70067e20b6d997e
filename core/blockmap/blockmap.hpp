// The grid of linedefs that the engine collides with.
#pragma once

#include <vector>

#include "base/map.hpp"
#include "blockmap/origin.hpp"

namespace bspforge {

struct BlockmapRecipe {
  Shifts shifts;
  bool zero_first, zero_last;  // an extra entry in every list
  bool share_equal;            // blocks with equal lists use one
  bool share_subsets;          // a block may use a list that has more than its own lines
  Shifts squeeze;              // tried besides, where vanilla could not read the result otherwise
  int64_t reach;               // the words in which the lists must start
};

// The words of the BLOCKMAP lump, not yet cut down to 16 bits; none if they would be out of reach.
std::vector<int32_t> build_blockmap(const Map& map, const BlockmapRecipe& recipe,
                                    const Context& context);

}  // namespace bspforge
