// Finds the pairs of sectors that no sight line joins.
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
  std::vector<uint8_t> barred;  // only the SightRules hide them; empty without rules
};

// `plan` is that of the map's tree, or empty. It only saves time.
Reject build_reject(const Map& map, const Survey& survey, const SightRules& rules, const Plan& plan,
                    const Context& context);

struct CertainSight {
  std::vector<uint8_t> visible;  // a table of the same form
  bool complete;                 // the limit on work was not reached, so every vertex was examined
};

// The pairs of sectors that a sight line joins, however an engine interprets the map's faults.
CertainSight certain_sight(const Map& map, const Survey& survey, size_t most_work,
                           const Context& context);

}  // namespace bspforge
