// What the renderer knows of a map, apart from its tree.
#pragma once

#include <array>
#include <vector>

#include "render_limits/tables.hpp"
#include "survey/locator.hpp"

namespace bspforge::render_limits {

// Sector and Sidedef are rows of int32_t, which the caller packs in this order.
struct Sector {
  static constexpr int32_t kReachable = 1;
  // Surfaces sets these: it differs with doors open; it differs from the start in some state; it
  // differs in this one, and not just as a door.
  static constexpr int32_t kDoor = 2, kMoves = 4, kMoved = 8;

  int32_t floor, ceiling;
  int32_t floor_plane, ceiling_plane;  // equal numbers may share a visplane
  int32_t floor_look, ceiling_look;    // equal numbers show no border, if their heights are equal
  int32_t sky;
  int32_t marks;

  bool looks_like(const Sector& other) const {
    return floor == other.floor && ceiling == other.ceiling && floor_plane == other.floor_plane &&
           ceiling_plane == other.ceiling_plane && floor_look == other.floor_look &&
           ceiling_look == other.ceiling_look;
  }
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

// The sectors at one moment of play, by Doors. The first state is the start.
using State = std::array<std::vector<Sector>, 2>;

// The states with the marks that come of comparing them.
std::vector<State> with_marks(std::vector<State> states);

// One more than the highest number of a plane.
size_t count_planes(const std::vector<State>& states);

struct Surfaces {
  Map map;
  std::vector<Position> vertices;
  std::vector<Sidedef> sidedefs;  // by Side
  std::vector<State> states;      // from with_marks
  int32_t eye, height;            // of the player
  int32_t stored_drawsegs;        // the engine drops any more, with their planes
  size_t planes = count_planes(states);
  LineIndex index{map};
  Locator locator{map};
  ViewTables tables{};
};

}  // namespace bspforge::render_limits
