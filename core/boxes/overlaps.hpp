// Finds the overlapping pairs between two lists of boxes.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "boxes/box.hpp"

namespace bspforge::boxes {

// Pairs of an index into `first` and one into `second`, sorted, with at most `most` for each box of
// `first`. Throws TooComplex.
std::vector<std::array<int32_t, 2>> overlapping_pairs(std::span<const Box> first,
                                                      std::span<const Box> second, size_t most);

}  // namespace bspforge::boxes
