// The regions that the linedefs enclose, found by geometry and compared with what sidedefs claim.
#pragma once

#include <vector>

#include "base/pool.hpp"
#include "survey/line_index.hpp"
#include "survey/stars.hpp"

namespace bspforge {

// All vectors are indexed by side, and describe the face on its right.
struct Faces {
  // One side of that face, the same for all of them.
  std::vector<Side> face;

  // The face's sidedefs disagree or its lines are tangled, so which sector an engine finds in it
  // depends on the tree.
  std::vector<bool> doubtful;

  // The sector that a thing in the face should stand in. It differs from the sidedef's only around
  // and inside self-referencing sectors.
  std::vector<int32_t> home;
};

Faces find_faces(const Map& map, const Stars& stars, const LineIndex& index,
                 const std::vector<bool>& tangled, const Pool& pool);

}  // namespace bspforge
