// What a line crosses changes only when it passes a vertex. So the lines that pass just to the
// right of each vertex, in every upward direction, show every sequence of crossings that there is.
#include "reject/rules.hpp"

#include <set>

namespace bspforge {
namespace {

// The rules, arranged for look-up.
struct RuleIndex {
  std::set<Side> closed;
  std::set<std::pair<int32_t, int32_t>> sequences;
  std::vector<bool> named;  // for each linedef: some rule is about it
  std::vector<bool> door;
  int32_t most_doors;

  RuleIndex(const Map& map, const SightRules& rules)
      : closed(rules.closed.begin(), rules.closed.end()),
        sequences(rules.sequences.begin(), rules.sequences.end()),
        named(map.linedefs.size()),
        door(map.sector_count),
        most_doors(rules.most_doors) {
    for (Side side : closed) named.at(side >> 1) = true;
    for (const auto& [first, second] : sequences) named.at(first) = named.at(second) = true;
    for (int32_t sector : rules.doors) door.at(sector) = true;
  }
};

class RuleTracer {
 public:
  RuleTracer(const Map& map, const SightTree& tree, const RuleIndex& rules, Matrix& visible)
      : map_(map), caster_(tree), rules_(rules), visible_(visible) {}

  void trace(std::span<const Side> outgoing) {
    bearings_ = {-1, 1};
    for (bool backward : {false, true}) {
      seen_[backward].clear();
      caster_.look(map_.line_of(outgoing[0]).from, {-1, 1}, backward, seen_[backward]);
      for (const Sighting& s : seen_[backward])
        bearings_.insert(bearings_.end(), {s.arc.low, s.arc.high});
    }
    for (Side side : outgoing) bearings_.push_back(bearing(to_vec(upward(side))));
    std::ranges::sort(bearings_);
    bearings_.erase(std::unique(bearings_.begin(), bearings_.end()), bearings_.end());

    // One ray for each gap between two bearings.
    rays_.resize(std::max(rays_.size(), bearings_.size()));
    for (std::vector<Side>& ray : rays_) ray.clear();
    for (auto s = seen_[true].rbegin(); s != seen_[true].rend(); ++s) cross(s->arc, s->exit ^ 1);
    // The spokes on its right: first those that point down, then those that point up.
    for (bool up : {false, true}) {
      for (Side side : outgoing) {
        if (points_up(map_.line_of(side).delta) != up) continue;
        const double own = bearing(to_vec(upward(side)));
        cross(up ? Arc{own, 1} : Arc{-1, own}, side);
      }
    }
    for (const Sighting& s : seen_[false]) cross(s.arc, s.exit);

    for (size_t i = 0; i + 1 < bearings_.size(); ++i) {
      if (bearings_[i + 1] - bearings_[i] <= kLeastArc) continue;
      std::vector<Side>& ray = rays_[i];
      std::erase_if(ray, [&](Side side) { return is_immaterial(side); });
      if (ray == previous_) continue;
      previous_ = ray;
      follow(ray);
      std::ranges::reverse(ray);
      for (Side& side : ray) side ^= 1;
      follow(ray);
    }
  }

 private:
  Point upward(Side side) const {
    const Point delta = map_.line_of(side).delta;
    return points_up(delta) ? delta : -delta;
  }

  // Crossing it neither changes the sector nor blocks sight.
  bool is_immaterial(Side side) const {
    return map_.linedefs[side >> 1].self_referencing() && !map_.linedefs[side >> 1].blocks_sight;
  }

  // Adds a crossing to each ray within the arc. Every wall ends a ray in the same way, so all are
  // recorded as one; more rays are then equal, and can be skipped.
  void cross(Arc arc, Side exit) {
    size_t i = std::ranges::lower_bound(bearings_, arc.low) - bearings_.begin();
    for (; bearings_[i] < arc.high; ++i) {
      const bool wall = map_.linedefs[exit >> 1].blocks_sight;
      if (wall && wall_ == kNone) wall_ = exit;
      rays_[i].push_back(wall ? wall_ : exit);
    }
  }

  // `ray` lists the sides through which it leaves one sector after another.
  void follow(const std::vector<Side>& ray) {
    for (size_t first = 0; first < ray.size(); ++first) {
      int32_t doors = 0;
      crossed_.clear();
      for (size_t at = first; at < ray.size() && passes(ray[at]); ++at) {
        const int32_t entered = map_.sector_of(ray[at] ^ 1);
        visible_.set(map_.sector_of(ray[first]), entered);
        if (rules_.door[entered] && ++doors > rules_.most_doors) break;
      }
    }
  }

  bool passes(Side exit) {
    const int32_t linedef = exit >> 1;
    if (map_.linedefs[linedef].blocks_sight) return false;
    if (!rules_.named[linedef]) return true;
    if (rules_.closed.contains(exit)) return false;
    for (int32_t earlier : crossed_) {
      if (rules_.sequences.contains({earlier, linedef})) return false;
    }
    crossed_.push_back(linedef);
    return true;
  }

  const Map& map_;
  SightCaster caster_;
  const RuleIndex& rules_;
  Matrix& visible_;
  std::array<std::vector<Sighting>, 2> seen_;
  std::vector<double> bearings_;
  std::vector<std::vector<Side>> rays_;
  std::vector<Side> previous_;
  std::vector<int32_t> crossed_;  // the linedefs named by rules, so far
  Side wall_ = kNone;
};

}  // namespace

Matrix visible_under_rules(const Map& map, const HalfEdges& half_edges, const SightTree& tree,
                           const SightRules& rules, const Context& context) {
  const RuleIndex rule_index(map, rules);
  Matrix visible(map.sector_count);
  for (int32_t sector = 0; sector < map.sector_count; ++sector) visible.set(sector, sector);
  context.pool.for_ranges(half_edges.size(), 32, [&](size_t begin, size_t end) {
    RuleTracer tracer(map, tree, rule_index, visible);
    for (size_t vertex = begin; vertex < end; ++vertex) {
      context.pool.throw_if_closed();
      tracer.trace(half_edges[vertex]);
    }
  });
  return visible;
}

}  // namespace bspforge
