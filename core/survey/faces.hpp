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

  // Some of its lines meet others away from a shared end.
  std::vector<bool> has_intersections;

  // It is mixed or has intersections, so which sector an engine finds in it depends on the tree.
  std::vector<bool> ambiguous;

  // The sector that a thing in the face should stand in. On a face with intersections that is only
  // a guess; see FloorSectors.
  std::vector<int32_t> floor_sector;
};

// The side first met going west from just above a point, or kNone.
Side side_to_the_west(const Map& map, const LineIndex& index, Point from);

// Adds the misplaced loops to `faults`.
Faces find_faces(const Map& map, const HalfEdges& half_edges, const LineIndex& index,
                 Faults& faults, const Pool& pool);

// The linedefs beside a face whose sidedefs disagree, as around a self-referencing sector.
std::vector<int32_t> linedefs_on_mixed_faces(const Map& map, const Faces& faces);

}  // namespace bspforge
