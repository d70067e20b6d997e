#include "survey/faults.hpp"

#include <optional>
#include <utility>

namespace bspforge {
namespace {

// A line with this many faults is not searched further. Otherwise many lines in one place would
// take quadratic time.
constexpr int kEnoughFaults = 8;

std::optional<Fault> collinear_fault(const Line& a, const Line& b, int32_t i, int32_t j) {
  // Along one line, the order of points by (x, y) is their order on it.
  const std::pair<Point, Point> p = std::minmax(a.from, a.to()), q = std::minmax(b.from, b.to());
  const Point start = std::max(p.first, q.first);
  if (start >= std::min(p.second, q.second)) return std::nullopt;
  return Fault{p == q ? FaultKind::kDuplicateLines : FaultKind::kOverlap, i, j, start};
}

std::optional<Fault> meeting_fault(const Map& map, int32_t i, int32_t j) {
  const Line &a = map.linedefs[i].line, &b = map.linedefs[j].line;
  const int64_t b0 = a.side(b.from), b1 = a.side(b.to());
  if (b0 == 0 && b1 == 0) return collinear_fault(a, b, i, j);
  const bool share_an_end =
      int{a.from == b.from} | (a.from == b.to()) | (a.to() == b.from) | (a.to() == b.to());
  if (share_an_end) return std::nullopt;
  const int64_t a0 = b.side(a.from), a1 = b.side(a.to());
  if (crosses(a, b)) {
    return Fault{FaultKind::kCrossing, i, j, truncated(a.crossing(b), 1)};
  }
  if ((b0 == 0 || b1 == 0) && straddles(a, b)) {
    return Fault{FaultKind::kUnsplit, i, j, b0 == 0 ? b.from : b.to()};
  }
  if ((a0 == 0 || a1 == 0) && straddles(b, a)) {
    return Fault{FaultKind::kUnsplit, j, i, a0 == 0 ? a.from : a.to()};
  }
  return std::nullopt;
}

// Calls found(other, fault) for each linedef that `search` offers and that meets this one wrongly,
// up to kEnoughFaults. Returns how many there were.
template <typename Search, typename Found>
int search_faults(const Map& map, int32_t i, Search search, Found found) {
  constexpr int32_t kShort = 256 * kUnit;  // up to which a line's box is a good enough test
  const Line& line = map.linedefs[i].line;
  const Box box = box_of(line);
  const bool is_long = std::min(std::abs(line.delta.x), std::abs(line.delta.y)) > kShort;
  int count = 0;
  search(
      [&](const Extent& other) {
        return box.touches(other) && count < kEnoughFaults && !(is_long && other.is_beside(line));
      },
      [&](int32_t j) {
        if (const auto fault = j == i ? std::nullopt : meeting_fault(map, i, j))
          ++count, found(j, *fault);
      });
  return count;
}

// Every linedef that meets another wrongly, and perhaps more. It looks at each pair only once.
std::vector<bool> suspect_linedefs(const Map& map, const LineIndex& index, const Pool& pool) {
  std::vector<bool> suspects(map.linedefs.size());
  bool gave_up = false;
  index.for_each_with_later([&](int32_t i, auto search) {
    pool.throw_if_closed();
    const auto suspect = [&](int32_t j, const Fault&) { suspects[i] = suspects[j] = true; };
    gave_up = gave_up || search_faults(map, i, search, suspect) == kEnoughFaults;
  });
  if (gave_up) suspects.assign(suspects.size(), true);
  return suspects;
}

void check_linedefs(const Map& map, const LineIndex& index, const Pool& pool, Faults& faults) {
  const std::vector<bool> suspects = suspect_linedefs(map, index, pool);
  for (int32_t i = 0; i < map.linedef_count(); ++i) {
    pool.throw_if_closed();
    const Linedef& linedef = map.linedefs[i];
    if (!linedef.has_length()) faults.add({FaultKind::kZeroLength, i, kNone, linedef.line.from});
    if (!linedef.has_length() || !linedef.has_sides()) continue;
    if (linedef.is_bridge()) {
      faults.add({FaultKind::kUnclosed, linedef.sector[0], linedef.continues, linedef.line.from});
    } else if (length(linedef.line.delta) > 32767) {
      faults.add({FaultKind::kLongWall, i, kNone, linedef.line.from});
    }
    if (!suspects[i]) continue;
    const auto search = [&](auto wanted, auto visit) { index.search(wanted, visit); };
    faults.intersecting[i] = search_faults(map, i, search, [&](int32_t j, const Fault& fault) {
                               if (j > i && !map.linedefs[j].is_bridge()) faults.add(fault);
                             }) > 0;
  }
}

void check_vertices(const Map& map, const HalfEdges& half_edges, Faults& faults) {
  // A closed outline leaves each vertex as often as it arrives.
  std::vector<int32_t> surplus(map.sector_count + 1);  // from kNone up
  std::vector<bool> reported(map.sector_count);
  for (size_t vertex = 0; vertex < half_edges.size(); ++vertex) {
    const Point at = map.line_of(half_edges[vertex][0]).from;
    int32_t lowest = map.vertex_of(half_edges[vertex][0]), highest = lowest;
    for (Side side : half_edges[vertex]) {
      lowest = std::min(lowest, map.vertex_of(side));
      highest = std::max(highest, map.vertex_of(side));
      ++surplus[map.sector_of(side) + 1];
      --surplus[map.sector_of(side ^ 1) + 1];
    }
    if (lowest != highest) faults.add({FaultKind::kDuplicateVertex, lowest, highest, at});
    for (Side side : half_edges[vertex]) {
      for (int32_t sector : map.linedefs[side >> 1].sector) {
        if (sector == kNone || map.linedefs[side >> 1].self_referencing()) continue;
        if (std::exchange(surplus[sector + 1], 0) == 0 || reported[sector]) continue;
        reported[sector] = true;
        faults.add({FaultKind::kUnclosed, sector, side >> 1, at});
      }
    }
  }
}

}  // namespace

Faults find_faults(const Map& map, const HalfEdges& half_edges, const LineIndex& index,
                   const Pool& pool, int64_t most_listed) {
  Faults faults;
  faults.most_listed = most_listed;
  faults.intersecting.resize(map.linedefs.size());
  check_linedefs(map, index, pool, faults);
  check_vertices(map, half_edges, faults);
  return faults;
}

}  // namespace bspforge
