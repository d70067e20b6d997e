// What the core knows of a map: its linedefs, with every reference already followed.
#pragma once

#include <array>
#include <stdexcept>
#include <vector>

#include "base/geometry.hpp"

namespace bspforge {

inline constexpr int32_t kNone = -1;

// Sets of a line's sides.
inline constexpr uint8_t kFront = 1, kBack = 2, kBothSides = kFront | kBack;

struct Linedef {
  Line line;
  std::array<int32_t, 2> vertex;
  std::array<int32_t, 2> sector;  // front and back; kNone where there is no sidedef
  bool blocks_sight;              // in Doom 1.9, which finds walls through their segs
  bool collides = true;           // it belongs in the blockmap
  bool precious = false;          // it is split only as a last resort
  uint8_t drawn = kBothSides;     // the sides that get segs, of those that have a sector
  uint8_t shaping = kBothSides;   // those that the tree must respect, drawn or not
  // A guard is an added line without sides that keeps partitions out of a polyobject's room; see
  // nodes/guards.hpp.
  int32_t guarded = kNone;  // the sector that it lies in
  // The guard is on the outline, and its ends can be stored in a node.
  bool may_partition = false;
  // How engines other than Doom 1.9 treat the line; see reject/open_map.hpp.
  bool may_pass_sight = false;  // some engine lets sight through, even if the line is one-sided
  bool moves = false;           // it is part of a polyobject
  // A bridge closes a gap in a self-referencing sector; see survey/gaps.hpp.
  int32_t continues = kNone;  // the linedef at whose loose end it starts

  bool is_bridge() const { return continues != kNone; }
  bool is_guard() const { return guarded != kNone; }
  bool has_length() const { return line.delta != Point{}; }
  uint8_t sides() const { return (sector[0] != kNone) * kFront | (sector[1] != kNone) * kBack; }
  bool has_sides() const { return sides() != 0; }
  bool is_border() const { return sides() == kBothSides && sector[0] != sector[1]; }
  bool self_referencing() const { return sector[0] == sector[1] && has_sides(); }
};

// One side of a linedef: twice the linedef's number, plus one for the back.
using Side = int32_t;

struct Map {
  std::vector<Linedef> linedefs;
  int32_t vertex_count = 0;
  int32_t sector_count = 0;
  std::vector<bool> mixable;  // for each sector: it may share a subsector with others that may

  // kUnit if all vertices are whole, else 1; partitions keep to the same grid.
  int32_t grid_step = kUnit;

  std::vector<Point> things = {};  // their starting positions

  int32_t linedef_count() const { return int32_t(linedefs.size()); }
  int32_t sector_of(Side side) const { return linedefs[side >> 1].sector[side & 1]; }
  int32_t vertex_of(Side side) const { return linedefs[side >> 1].vertex[side & 1]; }  // its start

  bool is_drawn(Side side) const {
    const Linedef& linedef = linedefs[side >> 1];
    return linedef.has_length() && (linedef.drawn & linedef.sides() & 1 << (side & 1));
  }

  // The linedef, directed so that this side is its front.
  Line line_of(Side side) const {
    const Line& line = linedefs[side >> 1].line;
    const int32_t back = side & 1;  // as a factor, since a branch on it could not be predicted
    return {line.from + line.delta * back, line.delta * (1 - 2 * back)};
  }
};

// The map has nothing to build, or is too complex to build. The message is shown to the user after
// the map's name, as in "MAP01: it has no ...".
struct Unbuildable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace bspforge
