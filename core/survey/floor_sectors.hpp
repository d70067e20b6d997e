// The sector that a thing beside each side should stand in. It differs from the sidedef's only
// around and inside self-referencing sectors.
#pragma once

#include <unordered_map>
#include <vector>

#include "survey/survey.hpp"

namespace bspforge {

class FloorSectors {
 public:
  FloorSectors(const Map& map, const Survey& survey, const Pool& pool);

  // `at` is a point on the side. It matters because a side that other lines cross borders several
  // faces.
  int32_t of(Side side, Vec at) const;

 private:
  struct Stretch {
    Point end, direction;
    int32_t floor_sector;
  };

  std::vector<int32_t> by_side_;
  std::unordered_map<Side, std::vector<Stretch>> by_stretch_;  // in the side's direction
};

}  // namespace bspforge
