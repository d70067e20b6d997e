// The grid of linedefs that the engine collides with.
#pragma once

#include <vector>

#include "base/context.hpp"
#include "base/map.hpp"

namespace bspforge {

// The words of the BLOCKMAP lump, not yet cut down to 16 bits. `west_tries` (1 to 128) is how many
// origins are tried from west to east, each with all 128 from south to north.
std::vector<int32_t> build_blockmap(const Map& map, int32_t west_tries, const Context& context);

}  // namespace bspforge
