// RMB's options that depend on what a sight line crosses, and in which order.
#pragma once

#include <utility>
#include <vector>

#include "reject/matrix.hpp"
#include "reject/sight.hpp"

namespace bspforge {

struct SightRules {
  std::vector<Side> closed;                            // sight may not leave a sector through these
  std::vector<std::pair<int32_t, int32_t>> sequences;  // nor cross one linedef and then the other
  std::vector<int32_t> doors;                          // sectors
  int32_t most_doors;                                  // that may lie between its ends

  bool empty() const { return closed.empty() && sequences.empty() && doors.empty(); }
};

// Sets (a, b) where a line that obeys the rules leads from sector a to sector b.
Matrix visible_under_rules(const Map& map, const HalfEdges& half_edges, const SightTree& tree,
                           const SightRules& rules, const Context& context);

}  // namespace bspforge
