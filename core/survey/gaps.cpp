#include "survey/gaps.hpp"

#include <optional>

#include "base/disjoint_sets.hpp"
#include "survey/floor_sectors.hpp"

namespace bspforge {
namespace {

// As a share of the lines' length: a square with one side missing.
constexpr double kWidestGap = 1.0 / 3;

// Each loose end is compared with each corner. A sector with more such pairs is unlikely to be an
// outline, and is skipped.
constexpr size_t kMostPairs = 1 << 18;

// The lines that have one sector on a side, as chains that may branch.
class Outline {
 public:
  // `sides` has both sides of each.
  Outline(const Map& map, std::vector<Side> sides) : map_(map), chains_(sides.size()) {
    const auto start = [&](Side side) { return map.line_of(side).from; };
    std::ranges::sort(sides, {}, [&](Side side) { return std::pair(start(side), side); });
    for (Side side : sides) {
      if (corners_.empty() || corners_.back().at != start(side)) corners_.push_back({start(side)});
      corners_.back().sides.push_back(side);
    }
    for (Side side : sides) {
      if (side & 1) continue;
      Chain& chain = join(corner_of(side), corner_of(side ^ 1));
      chain.length += length(map.line_of(side).delta);
      chain.has_real_line |= !map.linedefs[side >> 1].self_referencing();
    }
  }

  struct Bridge {
    Side from, to;  // it joins the starts of these
    bool by_real_line;
  };

  std::vector<Bridge> bridges() {
    std::vector<Gap> gaps = candidates();
    if (gaps.empty()) return {};
    join_intersecting();
    std::ranges::sort(gaps);
    std::vector<Gap> taken;
    for (const Gap& gap : gaps) {
      Corner &from = corners_[gap.from], &to = corners_[gap.to];
      const Chain &a = chain_of(gap.from), &b = chain_of(gap.to);
      const double width = length(to.at - from.at);
      if (from.bridged || to.bridged || a.closed || b.closed) continue;
      if (&a == &b && a.gaps + width > kWidestGap * a.length) continue;
      from.bridged = to.bridged = true;
      Chain& chain = join(gap.from, gap.to);
      chain.gaps += width;
      chain.closed_by_bridge = chain.closed;
      taken.push_back(gap);
    }
    std::vector<Bridge> found;
    for (const Gap& gap : taken) {
      const Chain& chain = chain_of(gap.from);
      if (!chain.closed_by_bridge) continue;
      found.push_back(
          {corners_[gap.from].sides[0], corners_[gap.to].sides[0], chain.has_real_line});
    }
    return found;
  }

 private:
  struct Corner {
    Point at;
    std::vector<Side> sides = {};  // those that leave it
    bool bridged = false;
  };
  struct Chain {
    double length = 0, gaps = 0;
    bool has_real_line = false;
    bool closed = false;            // it encloses an area, so its loose ends are not gaps
    bool closed_by_bridge = false;  // a bridge made it closed
  };
  struct Gap {
    double share;  // its width, over the length of the lines that it would close or join
    int32_t from, to;
    friend auto operator<=>(const Gap&, const Gap&) = default;
  };

  int32_t corner_of(Side side) const {
    const Point at = map_.line_of(side).from;
    return int32_t(std::ranges::lower_bound(corners_, at, {}, &Corner::at) - corners_.begin());
  }

  Chain& chain_of(int32_t corner) { return chains_[sets_.find(corner)]; }

  Chain& join(int32_t a, int32_t b) {
    if (sets_.find(a) == sets_.find(b)) {
      chain_of(a).closed = true;
      return chain_of(a);
    }
    const Chain p = chain_of(a), q = chain_of(b);
    sets_.join(a, b);
    return chain_of(a) = {p.length + q.length, p.gaps + q.gaps, p.has_real_line || q.has_real_line,
                          p.closed || q.closed};
  }

  bool is_loose(int32_t corner) {
    const std::vector<Side>& sides = corners_[corner].sides;
    return sides.size() == 1 && map_.linedefs[sides[0] >> 1].self_referencing() &&
           !chain_of(corner).closed;
  }

  // From each loose end: the best gap to its own chain, and the one to the nearest end of another.
  std::vector<Gap> candidates() {
    std::vector<int32_t> ends;
    for (int32_t i = 0; i < std::ssize(corners_); ++i) {
      if (is_loose(i)) ends.push_back(i);
    }
    std::vector<Gap> gaps;
    if (ends.size() * corners_.size() > kMostPairs) return gaps;
    for (int32_t from : ends) {
      const auto width = [&](int32_t to) { return length(corners_[to].at - corners_[from].at); };
      Gap own{1, from, kNone};
      for (std::vector<std::pair<Side, double>> walk{{corners_[from].sides[0], 0}};
           !walk.empty();) {
        const auto [side, before] = walk.back();
        walk.pop_back();
        const int32_t to = corner_of(side ^ 1);
        const double travelled = before + length(map_.line_of(side).delta);
        own = std::min(own, {width(to) / travelled, from, to});
        for (Side onward : corners_[to].sides) {
          if (onward != (side ^ 1)) walk.emplace_back(onward, travelled);
        }
      }
      if (own.share <= kWidestGap) gaps.push_back(own);

      int32_t other = kNone;
      for (int32_t to : ends) {
        if (sets_.find(to) != sets_.find(from) && (other == kNone || width(to) < width(other)))
          other = to;
      }
      if (other == kNone) continue;
      const double share = width(other) / (chain_of(from).length + chain_of(other).length);
      if (share <= kWidestGap) gaps.push_back({share, from, other});
    }
    return gaps;
  }

  // Lines that meet without a vertex close an outline just as well.
  void join_intersecting() {
    Map open;
    std::vector<int32_t> starts;
    for (int32_t i = 0; i < std::ssize(corners_); ++i) {
      for (Side side : corners_[i].sides) {
        if (side & 1 || chain_of(i).closed) continue;
        open.linedefs.push_back(map_.linedefs[side >> 1]);
        starts.push_back(i);
      }
    }
    const LineIndex index(open);
    for (int32_t i = 0; i < open.linedef_count(); ++i) {
      const Line& a = open.linedefs[i].line;
      index.search([box = box_of(a)](const Box& other) { return box.touches(other); },
                   [&](int32_t j) {
                     const Line& b = open.linedefs[j].line;
                     const bool ends_on = is_within(a, b.from) || is_within(a, b.to());
                     if (ends_on || (i < j && crosses(a, b))) join(starts[i], starts[j]);
                   });
    }
  }

  const Map& map_;
  std::vector<Corner> corners_;  // in order of position
  std::vector<Chain> chains_;    // by the corner that names each set
  DisjointSets sets_{chains_.size()};
};

// For each sector that has a self-referencing line with a loose end, both sides of all its lines.
std::vector<std::vector<Side>> sides_of_open_sectors(const Map& map) {
  std::vector<int32_t> uses(map.vertex_count);
  for (const Linedef& linedef : map.linedefs) {
    for (int32_t vertex : linedef.vertex) uses[vertex] += linedef.self_referencing();
  }
  std::vector<int32_t> numbers(map.sector_count + 1, kNone);  // from kNone up
  std::vector<std::vector<Side>> sides;
  for (const Linedef& linedef : map.linedefs) {
    if (!linedef.self_referencing() || numbers[linedef.sector[0] + 1] != kNone) continue;
    if (uses[linedef.vertex[0]] > 1 && uses[linedef.vertex[1]] > 1) continue;
    numbers[linedef.sector[0] + 1] = int32_t(sides.size());
    sides.emplace_back();
  }
  for (Side side = 0; side < 2 * map.linedef_count(); ++side) {
    const Linedef& linedef = map.linedefs[side >> 1];
    const int32_t number = numbers[map.sector_of(side) + 1];
    if (number == kNone || !linedef.has_length() || (side & 1 && linedef.self_referencing()))
      continue;
    sides[number].insert(sides[number].end(), {side, side ^ 1});
  }
  return sides;
}

}  // namespace

void bridge_gaps(Map& map) {
  std::optional<FloorSectors> floor_sectors;  // of the map as it is drawn
  for (std::vector<Side>& sides : sides_of_open_sectors(map)) {
    for (const auto& [from, to, by_real_line] : Outline(map, std::move(sides)).bridges()) {
      const Point a = map.line_of(from).from, b = map.line_of(to).from;
      const int32_t sector = map.sector_of(from);
      if (!floor_sectors) {
        const Pool this_thread(0);
        floor_sectors.emplace(map, Survey(map, this_thread), this_thread);
      }
      // Lines that only trigger or block something lie inside the sector that they name.
      if (!by_real_line && floor_sectors->of(from, to_vec(a)) == sector) continue;
      map.linedefs.push_back({.line = {a, b - a},
                              .vertex = {map.vertex_of(from), map.vertex_of(to)},
                              .sector = {sector, sector},
                              .blocks_sight = false,
                              .collides = false,
                              .drawn = 0,
                              .continues = from >> 1});
    }
  }
}

}  // namespace bspforge
