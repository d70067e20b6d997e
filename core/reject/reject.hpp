// Which sectors no straight line joins.
#pragma once

#include <vector>

#include "base/context.hpp"
#include "survey/survey.hpp"

namespace bspforge {

// The REJECT lump: bit `a * sectors + b` is set if nothing in a can see anything in b.
std::vector<uint8_t> build_reject(const Map& map, const Survey& survey, const Context& context);

}  // namespace bspforge
