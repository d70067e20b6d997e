#include "survey/half_edges.hpp"

#include <tuple>

#include "base/radix_sort.hpp"

namespace bspforge {
namespace {

constexpr int32_t kWest = 0x8000 * kUnit;  // no coordinate is further below zero

// Orders sides that leave in the same direction, consistently at both of their ends, so that two
// walls back to back keep the void between them.
auto tie_key(const Map& map, Side side) {
  const int solid = (map.sector_of(side) == kNone) - (map.sector_of(side ^ 1) == kNone);
  return std::tuple(solid, points_up(map.line_of(side).delta) ? side : -side);
}

}  // namespace

HalfEdges::HalfEdges(const Map& map) : next_(2 * map.linedefs.size(), kNone) {
  std::vector<std::pair<uint64_t, Side>> keys;  // by position
  keys.reserve(next_.size());
  for (Side side = 0; side < Side(next_.size()); ++side) {
    const Linedef& linedef = map.linedefs[side >> 1];
    if (!linedef.has_length() || !linedef.has_sides()) continue;
    const Point from = map.line_of(side).from;
    keys.emplace_back(uint64_t(from.y + kWest) << 32 | uint64_t(from.x + kWest), side);
  }
  radix_sort(keys, [](const auto& key) { return int64_t(key.first); });
  sides_.reserve(keys.size());
  for (size_t i = 0; i < keys.size(); ++i) {
    if (i == 0 || keys[i].first != keys[i - 1].first) starts_.push_back(i);
    sides_.push_back(keys[i].second);
  }
  starts_.push_back(keys.size());

  for (size_t vertex = 0; vertex < size(); ++vertex) {
    const std::span sides(sides_.data() + starts_[vertex], sides_.data() + starts_[vertex + 1]);
    const auto is_earlier = [&](Side a, Side b) {
      const auto order = compare_angles(map.line_of(a).delta, map.line_of(b).delta);
      return order != 0 ? order < 0 : tie_key(map, a) < tie_key(map, b);
    };
    if (sides.size() > 2) {
      std::sort(sides.begin(), sides.end(), is_earlier);
    } else if (is_earlier(sides.back(), sides[0])) {
      std::swap(sides[0], sides.back());
    }
    Side before = sides.back();
    for (Side side : sides) {
      next_[before ^ 1] = side;
      before = side;
    }
  }
}

}  // namespace bspforge
