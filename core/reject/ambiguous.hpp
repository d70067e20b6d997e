// Keeps the reject from hiding too much where a map's geometry is faulty.
#pragma once

#include "reject/matrix.hpp"
#include "survey/survey.hpp"

namespace bspforge {

// Sectors on ambiguous faces (see Faces) have no definite shape. Those that touch form one region,
// and any sight line out of it passes through an unambiguous neighbour. So the region is given all
// that its neighbours see. `visible` must be symmetric, and stays so.
void widen_ambiguous(const Map& map, const Survey& survey, Matrix& visible);

// Sets (a, b) where either sector lies on an ambiguous face, or on none.
Matrix ambiguous_pairs(const Map& map, const Survey& survey);

}  // namespace bspforge
