// Which sector the lines around a point say that it is in, whatever a tree says.
#pragma once

#include <array>

#include "survey/line_index.hpp"

namespace bspforge {

class Locator {
 public:
  explicit Locator(const Map& map);

  // kNone in the void. A wall may be missing, so that takes the word of both west and east.
  int32_t sector_at(Point at) const;

 private:
  std::array<Map, 2> maps_;  // as it is, and turned half round
  std::array<LineIndex, 2> indexes_;
};

}  // namespace bspforge
