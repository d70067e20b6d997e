// What lies in and around axis-aligned squares, such as things' bodies.
#pragma once

#include <span>
#include <vector>

#include "survey/survey.hpp"

namespace bspforge {

// In map units. Its edges are not part of it.
struct Square {
  int32_t x, y, radius;
};

bool is_clear(const Map& map, const LineIndex& index, const Square& square);  // of all linedefs

// For each square, one of the wanted linedefs that pass through it, or kNone.
std::vector<int32_t> lines_through(const Map& map, std::span<const Square> squares,
                                   std::span<const uint8_t> wanted, const Pool& pool);

// For each square, the sector that holds all of it; kNone in the void or on an ambiguous face.
std::vector<int32_t> certain_sectors(const Map& map, std::span<const Square> squares, Pool& pool);

}  // namespace bspforge
