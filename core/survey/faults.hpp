// Mapper's mistakes that geometry alone reveals.
#pragma once

#include <vector>

#include "base/pool.hpp"
#include "survey/half_edges.hpp"
#include "survey/line_index.hpp"

namespace bspforge {

enum class FaultKind : int32_t {
  kZeroLength,       // linedef
  kDuplicateLines,   // two linedefs
  kOverlap,          // two linedefs
  kCrossing,         // two linedefs
  kUnsplit,          // a linedef, and one that ends on it
  kDuplicateVertex,  // two vertices
  kUnclosed,         // a sector, and a linedef where its outline breaks
  kLongWall,         // linedef
  kMisplacedLoop,    // one of its linedefs
  kCount,
};

struct Fault {
  FaultKind kind;
  int32_t first, second;
  Point at;
};

struct Faults {
  int64_t most_listed = 0;  // of each kind
  std::vector<Fault> listed;
  std::array<int64_t, size_t(FaultKind::kCount)> counts{};
  std::vector<bool> intersecting;  // for each linedef: it meets another away from a shared end

  // Its position is listed in map units.
  void add(Fault fault) {
    const Vec at = to_vec(fault.at);
    fault.at = {int32_t(std::lround(at.x)), int32_t(std::lround(at.y))};
    if (++counts[size_t(fault.kind)] <= most_listed) listed.push_back(fault);
  }
};

Faults find_faults(const Map& map, const HalfEdges& half_edges, const LineIndex& index,
                   const Pool& pool, int64_t most_listed);

}  // namespace bspforge
