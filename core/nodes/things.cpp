#include "nodes/things.hpp"

#include <map>
#include <tuple>

#include "nodes/pins.hpp"
#include "nodes/rounding.hpp"

namespace bspforge {
namespace {

// A thing on a vertex with more linedefs than this is left alone, since the work grows with the
// square of their number.
constexpr size_t kMostSpokes = 64;

bool is_slanting(const Line& line) { return line.delta.x != 0 && line.delta.y != 0; }

// Whether Doom's P_PointOnLineSide puts a point on the linedef on this side.
bool holds_own_points(const Map& map, Side side) {
  const Line& line = map.linedefs[side >> 1].line;
  return is_behind(line, line.to()) == bool(side & 1);
}

class ThingPlacer {
 public:
  ThingPlacer(const EmitContext& emit_context, Tree& tree)
      : emit_context_(emit_context), map_(emit_context.map), tree_(tree) {}

  void run() {
    std::vector<Point> points = map_.things;
    std::ranges::sort(points);
    points.erase(std::unique(points.begin(), points.end()), points.end());
    for (Point at : points) examine(at);
    for (const auto& [node, things] : on_node_) try_reversing(node, things);
    for (const Thing& thing : things_) {
      const Side side = thing.sides[0];
      if (thing.on_vertex || is_in_its_sector(thing)) continue;
      const int32_t floor_sector = floor_sector_of(side, thing.at);
      const bool names_it = map_.is_drawn(side) && map_.sector_of(side) == floor_sector;
      pin(map_, emit_context_.output.closed, thing.at,
          names_it ? side : emit_context_.naming_side[floor_sector], tree_);
    }
    for (Point at : undecided_) tree_.undecided.push_back({in_units(at), sector_at(at)});
  }

 private:
  struct Thing {
    Point at;
    bool on_vertex;
    std::vector<Side> sides;  // it belongs in front of one of these
  };

  Line partition_of(int32_t node) const { return from_stored(tree_.nodes[node].partition); }

  // Lists the slanting partitions that a point is on, and the subsectors that it touches.
  void descend(Point at, int32_t child) {
    while (child >= 0) {
      const Line partition = partition_of(child);
      const int64_t side = partition.side(at);
      if (side == 0) {
        if (is_slanting(partition)) nodes_.push_back(child);
        descend(at, tree_.nodes[child].children[1]);
      }
      child = tree_.nodes[child].children[side < 0];
    }
    leaves_.push_back(child);
  }

  // The spokes of a point: the sides that leave it, anticlockwise. Only linedefs between different
  // floor sectors count.
  std::vector<Side> spokes_at(Point at) const {
    std::vector<Side> spokes;
    for (int32_t leaf : leaves_) {
      for (const Tree::Seg& seg : tree_.segs_of(leaf)) {
        if (seg.linedef == kNone) continue;
        const Line& line = map_.linedefs[seg.linedef].line;
        if (line.side(at) != 0 || !box_of(line).touches({at, at})) continue;
        if (floor_sector_of(seg.side(), at) == floor_sector_of(seg.side() ^ 1, at)) continue;
        if (at != line.to()) spokes.push_back(2 * seg.linedef);
        if (at != line.from) spokes.push_back(2 * seg.linedef + 1);
      }
    }
    std::ranges::sort(spokes, [&](Side a, Side b) {
      const auto order = compare_angles(map_.line_of(a).delta, map_.line_of(b).delta);
      return order != 0 ? order < 0 : a < b;
    });
    spokes.erase(std::unique(spokes.begin(), spokes.end()), spokes.end());
    return spokes;
  }

  int32_t floor_sector_of(Side side, Point at) const {
    return emit_context_.floor_sectors.of(side, to_vec(at));
  }

  bool is_behind_a_wall(Point at, int32_t leaf) const {
    return std::ranges::any_of(
        drawn_sides(tree_, leaf, emit_context_.output.closed), [&](Side side) {
          return map_.sector_of(side ^ 1) == kNone && map_.line_of(side).side(at) < 0;
        });
  }

  void examine(Point at) {
    nodes_.clear();
    leaves_.clear();
    descend(at, tree_.root());
    const std::vector<Side> spokes = spokes_at(at);
    const auto starts_here = [&](Side side) { return map_.line_of(side).from == at; };
    const auto is_wall = [&](Side side) { return map_.linedefs[side >> 1].sides() != kBothSides; };
    Thing thing{at, std::ranges::any_of(spokes, starts_here), {}};
    const bool undecided = thing.on_vertex || std::ranges::any_of(spokes, is_wall) ||
                           (spokes.empty() && is_behind_a_wall(at, leaves_[0]));
    if (undecided && is_on_grid(at, kUnit)) undecided_.push_back(at);
    if (spokes.size() > kMostSpokes) return;
    for (size_t i = 0; i < spokes.size(); ++i) {
      // The two sides that face into the corner. A point is in a convex one if both say so.
      const Side left = spokes[i], right = spokes[i ? i - 1 : spokes.size() - 1] ^ 1;
      const bool convex = cross(map_.line_of(left).delta, map_.line_of(right).delta) > 0;
      const int votes = holds_own_points(map_, left) + holds_own_points(map_, right);
      if (votes > int(convex) && floor_sector_of(left, at) != kNone) thing.sides.push_back(left);
    }
    if (thing.sides.empty()) return;
    for (int32_t node : nodes_) on_node_[node].push_back(things_.size());
    things_.push_back(std::move(thing));
  }

  int32_t sector_at(Point at) const {
    return map_.sector_of(tree_.segs_of(Descent(tree_, at).child)[0].side());
  }

  bool is_in_its_sector(const Thing& thing) const {
    const int32_t found = sector_at(thing.at);
    return std::ranges::any_of(thing.sides,
                               [&](Side side) { return floor_sector_of(side, thing.at) == found; });
  }

  void try_reversing(int32_t number, const std::vector<size_t>& things) {
    const auto count_correct = [&] {
      return std::ranges::count_if(things, [&](size_t i) { return is_in_its_sector(things_[i]); });
    };
    const auto reverse = [&node = tree_.nodes[number]] {
      node.partition.delta = -node.partition.delta;
      std::swap(node.bounds[0], node.bounds[1]);
      std::swap(node.children[0], node.children[1]);
    };
    const auto before = count_correct();
    if (before == std::ssize(things)) return;
    reverse();
    if (count_correct() <= before) reverse();
  }

  const EmitContext& emit_context_;
  const Map& map_;
  Tree& tree_;
  std::vector<int32_t> nodes_, leaves_;  // of the point being examined
  std::vector<Thing> things_;
  std::vector<Point> undecided_;
  std::map<int32_t, std::vector<size_t>> on_node_;
};

}  // namespace

void place_things(const EmitContext& emit_context, Tree& tree) {
  ThingPlacer(emit_context, tree).run();
}

void pin_things(const Map& map, bool closed, std::span<const Tree::Thing> things, Tree& tree) {
  for (const auto& [at, sector] : things) {
    // Chooses the side that gives the pin its sector. A side that faces away from the point is
    // best, as it leaves the pin no floor to draw. It should also be near, as the boxes above the
    // pin must grow to hold its start.
    std::tuple best{true, std::numeric_limits<double>::max(), kNone};
    for (Side side = 0; side < 2 * map.linedef_count(); ++side) {
      if (map.sector_of(side) != sector || !map.is_drawn(side) || map.linedefs[side >> 1].precious)
        continue;
      const Line line = map.line_of(side);
      best = std::min(best, {line.side(at * kUnit) >= 0, length(line.from - at * kUnit), side});
    }
    pin(map, closed, at * kUnit, std::get<Side>(best), tree);
  }
}

}  // namespace bspforge
