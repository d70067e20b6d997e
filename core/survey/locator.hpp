// Finds the sector at a point from the linedefs around it, without a tree.
#pragma once

#include <array>

#include "survey/line_index.hpp"

namespace bspforge {

class Locator {
 public:
  explicit Locator(const Map& map);

  // kNone in the void. A wall may be missing, so a point is in the void only if the nearest lines
  // to the west and to the east both say so.
  int32_t sector_at(Point at) const;

 private:
  std::array<Map, 2> maps_;  // as it is, and turned half round
  std::array<LineIndex, 2> indexes_;
};

}  // namespace bspforge
