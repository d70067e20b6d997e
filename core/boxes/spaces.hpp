// The free space over each box's top, exactly.
#pragma once

#include <span>
#include <vector>

#include "boxes/box.hpp"

namespace bspforge::boxes {

struct Spaces {
  std::vector<Box> boxes;
  std::vector<std::array<int32_t, 2>> ends;  // the solids under and over each; -1 for none
};

// Disjoint boxes that stand on a solid and are at least `least` high. Each reaches up to the next
// solid, or is `most` high and has none over it. Throws TooComplex.
Spaces spaces_over(std::span<const Box> solids, double least, double most);

}  // namespace bspforge::boxes
