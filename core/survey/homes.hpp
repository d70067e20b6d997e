// The sector that a thing beside each side should stand in. It differs from the sidedef's only
// around and inside self-referencing sectors.
#pragma once

#include <unordered_map>
#include <vector>

#include "survey/survey.hpp"

namespace bspforge {

class Homes {
 public:
  Homes(const Map& map, const Survey& survey, const Pool& pool);

  // `at` is on the side: one that other lines cross looks into several faces.
  int32_t of(Side side, Vec at) const;

 private:
  struct Stretch {
    Point end, direction;
    int32_t home;
  };

  std::vector<int32_t> whole_;
  std::unordered_map<Side, std::vector<Stretch>> parted_;  // in the side's direction
};

}  // namespace bspforge
