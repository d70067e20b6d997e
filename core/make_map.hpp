// Makes the core's Map from the columns of a map's lumps.
#pragma once

#include <utility>
#include <vector>

#include "base/map.hpp"

namespace bspforge {

// One field of every record of a lump.
struct LumpColumn {
  std::vector<int32_t> values;
  // The format has 32-bit fields. Its coordinates are then 16.16, and "no sidedef" is -1 instead
  // of 0xFFFF.
  bool is_wide;
};

// What the caller asks of a linedef, as bits. The Python package has the same values.
enum Trait {
  kSeeThrough = 1,  // it has the two-sided flag or, if one-sided, some engine sees through it
  kNoFrontSeg = 2,
  kNoBackSeg = 4,
  kNoCollision = 8,
  kPrecious = 16,
  kUnreachable = 32,  // the tree may ignore its sides that get no seg
  kMoves = 64,        // it is part of a polyobject
};

using PolyobjectVertices = std::vector<std::pair<int32_t, int32_t>>;  // in 16.16

struct MapColumns {
  LumpColumn x, y;                             // of vertices
  LumpColumn start, end, front, back, traits;  // of linedefs
  LumpColumn sector;                           // of sidedefs
  LumpColumn mixable;                          // of sectors; see Map
  LumpColumn thing_x, thing_y;
  std::vector<PolyobjectVertices> polyobjects;  // each at its starting place
};

// Also adds the bridges and guards. Throws std::out_of_range if a record names one that is not
// there; the caller is expected to have found and reported such faults already.
Map make_map(const MapColumns& columns);

}  // namespace bspforge
