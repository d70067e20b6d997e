// OZONE's collision: boxes added, subtracted and intersected in order.
#pragma once

#include <span>
#include <vector>

#include "boxes/box.hpp"

namespace bspforge::boxes {

enum Operation : int8_t { kAdd, kSubtract, kIntersect };  // any other does nothing

// What one brush did.
struct BrushEffect {
  int32_t cuts = 0, growth = 0;  // the boxes that it cut, and the change in their number
  int32_t skipped = 0;  // boxes that it left whole, once it would have grown past the budget
  int32_t first_drawn_cut = -1;  // the first drawn brush that it cut
};

struct Carved {
  std::vector<Box> boxes;
  std::vector<int32_t> owners;
  std::vector<BrushEffect> effects;  // of each brush
};

// The spans are equally long. Throws TooComplex.
Carved carve(std::span<const Box> brushes, std::span<const int8_t> operations,
             std::span<const bool> drawn, int budget);

}  // namespace bspforge::boxes
