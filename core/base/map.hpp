// What the core knows of a map: its linedefs, with every reference already followed.
#pragma once

#include <array>
#include <stdexcept>
#include <vector>

#include "base/geometry.hpp"

namespace bspforge {

inline constexpr int32_t kNone = -1;

struct Linedef {
  Line line;
  std::array<int32_t, 2> vertex;
  std::array<int32_t, 2> sector;  // front and back; kNone where there is no sidedef
  bool blocks_sight;

  bool has_length() const { return line.delta != Point{}; }
  bool has_sides() const { return sector[0] != kNone || sector[1] != kNone; }
  bool self_referencing() const { return sector[0] == sector[1] && has_sides(); }
};

// One side of a linedef: twice the linedef's number, plus one for the back.
using Side = int32_t;

struct Map {
  std::vector<Linedef> linedefs;
  int32_t vertex_count = 0;
  int32_t sector_count = 0;

  int32_t linedef_count() const { return int32_t(linedefs.size()); }
  int32_t sector_of(Side side) const { return linedefs[side >> 1].sector[side & 1]; }

  // The linedef, directed so that this side is its front.
  Line line_of(Side side) const {
    const Line& line = linedefs[side >> 1].line;
    return side & 1 ? line.reversed() : line;
  }
};

// The map holds nothing to build, or more than is reasonable. The text completes "MAP01: ".
struct Unbuildable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace bspforge
