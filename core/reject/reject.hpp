// Which sectors no straight line joins.
#pragma once

#include <vector>

#include "base/context.hpp"
#include "reject/rules.hpp"
#include "survey/survey.hpp"

namespace bspforge {

// Tables as in the REJECT lump, where bit `a * sectors + b` is about a monster in a and a player in
// b.
struct Reject {
  std::vector<uint8_t> hidden;  // walls are in the way
  std::vector<uint8_t> barred;  // only the rules are; empty without rules
};

Reject build_reject(const Map& map, const Survey& survey, const SightRules& rules,
                    const Context& context);

struct CertainSight {
  std::vector<uint8_t> visible;  // a table of the same form
  bool whole;                    // no corner was left out for want of work
};

// The sectors that a line joins however an engine reads the map's mistakes.
CertainSight certain_sight(const Map& map, const Survey& survey, size_t most_work,
                           const Context& context);

}  // namespace bspforge
