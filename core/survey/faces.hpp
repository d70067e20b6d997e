// The regions that the linedefs enclose, found by geometry and compared with what sidedefs claim.
#pragma once

#include <vector>

#include "base/pool.hpp"
#include "survey/faults.hpp"

namespace bspforge {

// All vectors are indexed by side, and describe the face on its right.
struct Faces {
  // One side of that face, the same for all of them.
  std::vector<Side> face;

  // The face's sidedefs disagree.
  std::vector<bool> mixed;

  // Some of its lines are tangled.
  std::vector<bool> knotted;

  // It is either, so which sector an engine finds in it depends on the tree.
  std::vector<bool> doubtful;

  // The sector that a thing in the face should stand in. On a knotted face that is only a guess;
  // see Homes.
  std::vector<int32_t> home;
};

// The side first met going west from just above a point, or kNone.
Side side_to_the_west(const Map& map, const LineIndex& index, Point from);

// Adds the misplaced loops to `faults`.
Faces find_faces(const Map& map, const Stars& stars, const LineIndex& index, Faults& faults,
                 const Pool& pool);

}  // namespace bspforge
