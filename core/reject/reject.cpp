// Take a sight line that runs upward from one sector to another, and turn it clockwise about its
// upper end. It stops joining them only at a vertex, in one of two ways: it leaves a corner of the
// lower sector, or it runs into a corner of a wall. So it is enough to turn a line about each such
// corner, through just the directions in which the corner lies on the proper side of it.
//
// A line that becomes level first is slid to its left instead. It may then also leave a corner of
// the upper sector, so those look backward too, but only in that one direction.
#include "reject/reject.hpp"

#include <optional>

#include "reject/ambiguous.hpp"
#include "reject/matrix.hpp"
#include "reject/open_map.hpp"
#include "reject/sight.hpp"

namespace bspforge {
namespace {

constexpr double kNearlyLevel = -1 + 1e-6;  // as a bearing

constexpr size_t kVerticesPerTask = 64;
constexpr size_t kRounds = 64;  // of certain_sight, each with vertices from all over the map

// The upward part of the directions that run anticlockwise from `from` to `to`. Nothing if those
// are more than half a turn apart.
std::optional<Arc> upward_arc(Point from, Point to) {
  const int64_t turn = cross(from, to);
  if (turn < 0 || (turn == 0 && dot(from, to) > 0)) return std::nullopt;
  if (!points_up(from) && to.y <= 0) return std::nullopt;
  return Arc{points_up(from) ? bearing(to_vec(from)) : -1, to.y > 0 ? bearing(to_vec(to)) : 1};
}

// Which corners to turn a line about.
enum Corners { kOfWalls = 1, kOfSectors = 2, kAllCorners = kOfWalls | kOfSectors };

class VertexSweeper {
 public:
  VertexSweeper(const Map& map, const Faces& faces, const SightTree& tree, bool shows_void,
                Matrix& visible)
      : map_(map), faces_(faces), caster_(tree), shows_void_(shows_void), visible_(visible) {}

  // With kOfSectors alone, it does not look for pairs that are known already. Its work then depends
  // on the other threads, and is not counted.
  void sweep(std::span<const Side> outgoing, Corners corners) {
    corners_ = corners;
    at_ = map_.line_of(outgoing[0]).from;
    spokes_.clear();
    for (Side side : outgoing) {
      const Linedef& linedef = map_.linedefs[side >> 1];
      if (linedef.self_referencing() && !linedef.blocks_sight) continue;
      spokes_.push_back({side, map_.line_of(side).delta, linedef.blocks_sight});
    }
    for (size_t i = 0; i < spokes_.size(); ++i) {
      if (corners & kOfSectors) sweep_sector_corner(i);
      if (corners & kOfWalls && spokes_[i].blocks) sweep_wall_corner(i);
    }
  }

  size_t work() const { return work_; }  // in sightings

 private:
  // A side that leaves the vertex being swept.
  struct Spoke {
    Side side;
    Point direction;
    bool blocks;
  };
  struct Event {
    double bearing;
    int32_t sector;
    bool backward;
    double until;
  };

  const Spoke& spoke(size_t i) const { return spokes_[i % spokes_.size()]; }

  // The corner between spoke i and the one before it, on the right of the line. Just before the
  // line leaves the corner it crosses every spoke on its right, so a wall among those ends it.
  void sweep_sector_corner(size_t i) {
    const size_t count = spokes_.size();
    const int32_t sector = map_.sector_of(spokes_[i].side);
    const Point ahead = spokes_[i].direction, behind = spoke(i + count - 1).direction;
    if (sector == kNone || cross(behind, ahead) <= 0) return;

    Point first = ahead, last = -behind;
    const std::optional<Arc> tangents = upward_arc(first, last);
    if (!tangents) return;
    for (size_t k = 0; k < count && cross(behind, spoke(i + k).direction) > 0; ++k) {
      if (k > 0) link(sector, map_.sector_of(spoke(i + k).side));
      if (!spoke(i + k).blocks) continue;
      last = spoke(i + k).direction;
      break;
    }
    see_from(sector, upward_arc(ahead, last), false);
    for (size_t k = 1; k <= count && cross(spoke(i + count - k).direction, ahead) > 0; ++k) {
      if (!spoke(i + count - k).blocks) continue;
      first = -spoke(i + count - k).direction;
      if (k == 1) return;
      break;
    }
    std::optional<Arc> backward = upward_arc(first, -behind);
    if (backward && corners_ == kOfSectors) {
      if (backward->low > -1) return;
      backward->high = std::min(backward->high, kNearlyLevel);
    }
    see_from(sector, backward, true);
  }

  void link(int32_t a, int32_t b) {
    if (b != kNone) visible_.set(a, b);
  }

  void see_from(int32_t sector, std::optional<Arc> arc, bool backward) {
    if (!arc) return;
    if (corners_ == kOfSectors) {
      visible_.copy_row(sector, row_);
      caster_.look(at_, *arc, backward, std::span(row_));
      return visible_.merge_row(sector, row_);
    }
    seen_.clear();
    caster_.look(at_, *arc, backward, seen_);
    work_ += seen_.size();
    for (const Sighting& sighting : seen_) visible_.set(sector, sighting.sector);
  }

  // The opening between the wall at spoke i and the wall before it. If that is more than half a
  // turn, lines pass through it with both walls on their left.
  void sweep_wall_corner(size_t i) {
    const Side side = spokes_[i].side;
    if (map_.sector_of(side) == kNone && !faces_.ambiguous[side] && !shows_void_) return;
    size_t before = i + spokes_.size() - 1;
    while (!spoke(before).blocks) --before;
    const Point ahead = spokes_[i].direction, behind = spoke(before).direction;
    const int64_t turn = cross(ahead, behind);
    if (turn < 0 || (turn == 0 && dot(ahead, behind) < 0)) return;
    if (const std::optional<Arc> arc = upward_arc(-behind, ahead)) pair_up(*arc);
  }

  // Links every two sectors that lie on one line through the vertex, one each way.
  void pair_up(Arc arc) {
    events_.clear();
    for (bool backward : {false, true}) {
      seen_.clear();
      caster_.look(at_, arc, backward, seen_);
      work_ += seen_.size();
      add_events(backward);
    }
    std::sort(events_.begin(), events_.end(),
              [](const Event& a, const Event& b) { return a.bearing < b.bearing; });
    for (auto& list : active_) list.clear();
    for (const Event& event : events_) {
      std::vector<const Event*>& opposite = active_[!event.backward];
      std::erase_if(opposite,
                    [&](const Event* e) { return e->until <= event.bearing + kLeastArc; });
      for (const Event* other : opposite) visible_.set(event.sector, other->sector);
      active_[event.backward].push_back(&event);
    }
  }

  // Joins a sector's sightings where they meet; they mostly come one after the other.
  void add_events(bool backward) {
    const size_t first = events_.size();
    for (const auto& [arc, sector, exit] : seen_) {
      Event* last = events_.size() > first ? &events_.back() : nullptr;
      if (last && last->sector == sector && arc.low <= last->until && last->bearing <= arc.high) {
        last->bearing = std::min(last->bearing, arc.low);
        last->until = std::max(last->until, arc.high);
      } else {
        events_.push_back({arc.low, sector, backward, arc.high});
      }
    }
  }

  const Map& map_;
  const Faces& faces_;
  SightCaster caster_;
  bool shows_void_;
  Matrix& visible_;
  size_t work_ = 0;
  Corners corners_ = kAllCorners;
  Point at_;
  std::vector<uint64_t> row_;
  std::vector<Spoke> spokes_;
  std::vector<Sighting> seen_;
  std::vector<Event> events_;
  std::array<std::vector<const Event*>, 2> active_;
};

Matrix sweep_all(const OpenMap& open, const SightTree& tree, const Context& context) {
  const Map& map = open.map();
  const HalfEdges& half_edges = open.survey().half_edges;
  context.progress.expect(2 * half_edges.size());
  Matrix visible(map.sector_count);
  for (int32_t sector = 0; sector < map.sector_count; ++sector) visible.set(sector, sector);
  // The walls' corners come first, as they show many pairs at once.
  for (Corners corners : {kOfWalls, kOfSectors}) {
    context.pool.for_ranges(half_edges.size(), kVerticesPerTask, [&](size_t begin, size_t end) {
      VertexSweeper sweeper(map, open.survey().faces, tree, open.shows_void(), visible);
      for (size_t vertex = begin; vertex < end; ++vertex) {
        context.pool.throw_if_closed();
        sweeper.sweep(half_edges[vertex], corners);
      }
      context.progress.advance(end - begin);
    });
    visible.mirror();
  }
  return visible;
}

}  // namespace

CertainSight certain_sight(const Map& map, const Survey& survey, size_t most_work,
                           const Context& context) {
  const HalfEdges& half_edges = survey.half_edges;
  const SightTree tree(map, survey.faces, false, {}, context);
  // The end of an intersecting line may lie in the middle of a wall, so its vertices are skipped.
  const auto intersecting = [&](Side side) { return survey.faults.intersecting[side >> 1]; };
  Matrix visible(map.sector_count);
  // Work is compared only between rounds, so that the result does not depend on the threads.
  const size_t rounds = std::min(kRounds, half_edges.size());
  std::atomic<size_t> work = 0;
  size_t round = 0;
  for (; round < rounds && work <= most_work; ++round) {
    const size_t count = (half_edges.size() - round + rounds - 1) / rounds;
    context.pool.for_ranges(count, kVerticesPerTask, [&](size_t begin, size_t end) {
      VertexSweeper sweeper(map, survey.faces, tree, false, visible);
      for (size_t i = begin; i < end; ++i) {
        context.pool.throw_if_closed();
        const auto outgoing = half_edges[round + i * rounds];
        if (std::ranges::none_of(outgoing, intersecting)) sweeper.sweep(outgoing, kAllCorners);
      }
      work += sweeper.work();
    });
  }
  visible.mirror();
  Matrix pairs = ambiguous_pairs(map, survey);
  pairs.subtract_from(visible);
  return {pairs.packed(), round == rounds};
}

Reject build_reject(const Map& map, const Survey& survey, const SightRules& rules, const Plan& plan,
                    const Context& context) {
  const OpenMap open(map, survey, true, context.pool);
  const SightTree tree(open.map(), open.survey().faces, !rules.empty() || open.shows_void(), plan,
                       context);
  Matrix visible = sweep_all(open, tree, context);
  Reject reject;
  const auto apply_rules = [&](const OpenMap& in, const SightTree& its_tree,
                               const Matrix& without_rules) {
    Matrix barred = visible_under_rules(in.map(), in.survey().half_edges, its_tree, rules, context);
    barred.subtract_from(without_rules);
    reject.barred = barred.packed();
  };
  if (!rules.empty() && open.shows_void()) {
    // Rules are followed from one sector into the next, which cannot be done across the void.
    const OpenMap inside(map, survey, false, context.pool);
    const SightTree inner_tree(inside.map(), inside.survey().faces, true, plan, context);
    Progress ignored;
    apply_rules(inside, inner_tree,
                sweep_all(inside, inner_tree, {context.pool, ignored, context.avx2}));
  } else if (!rules.empty()) {
    apply_rules(open, tree, visible);
  }
  widen_ambiguous(open.map(), open.survey(), visible);
  visible.invert();
  reject.hidden = visible.packed();
  return reject;
}

}  // namespace bspforge
