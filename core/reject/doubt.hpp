// Keeps the reject safe where a map is not sound.
#pragma once

#include "reject/matrix.hpp"
#include "survey/survey.hpp"

namespace bspforge {

// Sectors on doubtful faces have no certain shape. Those that touch form one region, and any line
// out of it passes through a sound neighbour; so the region may see whatever its neighbours see.
// `visible` must be symmetric, and stays so.
void widen_doubtful(const Map& map, const Survey& survey, Matrix& visible);

// Sets (a, b) where either sector lies on a doubtful face, or on none.
Matrix doubtful_pairs(const Map& map, const Survey& survey);

}  // namespace bspforge
