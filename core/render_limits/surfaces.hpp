// What the renderer knows of a map, apart from its tree.
#pragma once

#include <array>
#include <vector>

#include "render_limits/tables.hpp"
#include "survey/locator.hpp"

namespace bspforge::render_limits {

// Sector and Sidedef are rows of int32_t, which the caller packs in this order.
struct Sector {
  int32_t floor, ceiling;
  int32_t floor_plane, ceiling_plane;  // equal numbers may share a visplane
  int32_t floor_look, ceiling_look;    // equal numbers show no border, if their heights are equal
  int32_t sky;
  int32_t reachable;

  friend bool operator==(const Sector&, const Sector&) = default;
};

// A side of a linedef.
struct Sidedef {
  static constexpr int32_t kUpper = 1, kLower = 2, kMiddle = 4;  // it has that texture
  static constexpr int32_t kImpassable = 8;

  int32_t behind;  // the sector that shows through it, or kNone
  int32_t marks;
};

struct Position {
  Fixed x, y;
};

enum Doors { kShut, kOpen };

struct Surfaces {
  Map map;
  std::vector<Position> vertices;
  std::vector<Sidedef> sidedefs;               // by Side
  std::array<std::vector<Sector>, 2> sectors;  // by Doors
  int32_t eye, height;                         // of the player
  int32_t stored_drawsegs;                     // the engine drops any more, with their planes
  LineIndex index{map};
  Locator locator{map};
  ViewTables tables{};
};

}  // namespace bspforge::render_limits
