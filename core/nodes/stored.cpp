#include "nodes/stored.hpp"

#include "nodes/rounding.hpp"

namespace bspforge {
namespace {

// How far, in map units, a seg's end may be on the wrong side of a line. Some builders cut a split
// vertex's fractions off. One of the map's own may stand in for a rounded one, but a move by a
// whole unit must show.
constexpr double kSplitSlack = 1.5, kOwnSlack = 0.75;
constexpr int32_t kAngleSlack = 0x10000 / 360, kLargestSubsector = 2000, kDeepestStored = 1000;

// Where the vertices are that segs name.
class SegEnds {
 public:
  SegEnds(const Map& map, const Tree& tree, bool closed)
      : tree_(tree), closed_(closed), positions_(map.vertex_count) {
    for (const Linedef& linedef : map.linedefs) {
      if (linedef.is_guard() || linedef.is_bridge()) continue;
      positions_[linedef.vertex[0]] = linedef.line.from;
      positions_[linedef.vertex[1]] = linedef.line.to();
    }
    for (Point added : tree.vertices) positions_.push_back(from_fixed(added));
  }

  // Nothing if a vertex does not exist.
  std::optional<Line> of(Tree::Subsector subsector, int32_t i) const {
    const Tree::Seg* segs = &tree_.segs[subsector.first];
    const size_t from = segs[i].from,
                 to = closed_ ? segs[(i + 1) % subsector.count].from : segs[i].to;
    if (std::max(from, to) >= positions_.size() || !positions_[from] || !positions_[to])
      return std::nullopt;
    return Line{*positions_[from], *positions_[to] - *positions_[from]};
  }

 private:
  const Tree& tree_;
  const bool closed_;
  std::vector<std::optional<Point>> positions_;
};

double distance_in_front(const Line& line, Point p) {
  return double(line.side(p)) / (length(line.delta) * kUnit * kUnit);
}

class SoundnessTest {
 public:
  SoundnessTest(const Map& map, const Tree& tree, const NodeOutput& output, const Pool& pool)
      : map_(map),
        tree_(tree),
        output_(output),
        pool_(pool),
        ends_(map, tree, output.closed),
        covered_(2 * map.linedefs.size()),
        segs_left_(std::ssize(tree.segs)) {}

  bool run() {
    if (!holds_below(tree_.root()) || segs_left_) return false;
    for (Side side = 0; side < 2 * map_.linedef_count(); ++side) {
      const double wanted = map_.is_drawn(side) ? length(map_.line_of(side).delta) : 0;
      if (std::abs(covered_[side] - wanted) > 2 * kSplitSlack) return false;
    }
    return true;
  }

 private:
  // A partition above, with the region in its front, and the box stored for that region.
  struct Bound {
    Line line;
    Tree::Bounds box;
  };

  bool holds_below(int32_t child) {
    pool_.throw_if_closed();
    if (child < 0) return holds_in(tree_.subsectors[child & ~Tree::kSubsector]);
    const Tree::Node& node = tree_.nodes[child];
    const Line line = from_stored(node.partition);
    if (line.delta == Point{}) return false;
    for (int k : {0, 1}) {
      path_.push_back({{line.from, k ? -line.delta : line.delta}, node.bounds[k]});
      if (!holds_below(node.children[k])) return false;
      path_.pop_back();
    }
    return true;
  }

  bool holds_in(Tree::Subsector subsector) {
    const auto [count, first] = subsector;
    if (count < 1 || count > kLargestSubsector || first < 0 ||
        first > std::ssize(tree_.segs) - count)
      return false;
    if ((segs_left_ -= count) < 0) return false;
    walls_.clear();
    corners_.clear();
    for (int32_t i = 0; i < count; ++i) {
      const Tree::Seg& seg = tree_.segs[first + i];
      const std::optional<Line> line = ends_.of(subsector, i);
      if (!line || (output_.closed && (seg.to < kNone || seg.to >= std::ssize(tree_.segs))))
        return false;
      const bool is_miniseg = output_.closed && seg.linedef == kNone && i > 0;
      if (is_miniseg) continue;
      if (uint32_t(seg.linedef) >= map_.linedefs.size() || uint32_t(seg.back) > 1 ||
          !map_.is_drawn(seg.side()))
        return false;
      const int32_t sector = map_.sector_of(seg.side()),
                    lead = map_.sector_of(tree_.segs[first].side());
      if (sector != lead && !(map_.mixable[sector] && map_.mixable[lead])) return false;
      // A seg without length only names a sector, and may be anywhere.
      if (line->delta != Point{} && !add_seg(seg, *line)) return false;
    }
    return std::ranges::all_of(
        corners_, [&](const auto& corner) { return is_inside(corner.first, corner.second); });
  }

  // Returns whether the seg is a piece of its side.
  bool add_seg(const Tree::Seg& seg, const Line& line) {
    const Linedef& linedef = map_.linedefs[seg.linedef];
    const Line side = map_.line_of(seg.side());
    const double side_length = length(side.delta);
    const auto along = [&](Point p) {
      return double(dot(p - side.from, side.delta)) / (side_length * kUnit * kUnit);
    };
    const double start = along(line.from), end = along(line.to());
    if (start < -1 || end > side_length + 1 || end < start - 1) return false;
    if (linedef.precious && line != side) return false;
    covered_[seg.side()] += end - start;
    walls_.push_back(side);
    for (Point p : {line.from, line.to()}) {
      if (std::abs(distance_in_front(side, p)) > kSplitSlack) return false;
      const bool is_own = (p == side.from || p == side.to()) && !linedef.self_referencing();
      corners_.emplace_back(p, is_own ? kOwnSlack : kSplitSlack);
    }
    if (output_.fractional) return true;  // these formats store neither angle nor offset
    const auto is_near = [](int32_t a, int32_t b, int32_t slack) {
      return std::abs(int16_t(a - b)) <= slack;
    };
    // Builders take the angle from the linedef or from the seg's own ends.
    const auto has_angle_of = [&](const Line& of) {
      return is_near(seg.angle, binary_angle(of.delta), kAngleSlack);
    };
    return (has_angle_of(line) || (!output_.own_angles && has_angle_of(side))) &&
           is_near(seg.offset, int32_t(start), 2);
  }

  bool is_inside(Point p, double slack) const {
    const Vec at = to_vec(p);
    const auto is_within_bound = [&](const Bound& bound) {
      const auto [top, bottom, left, right] = bound.box;
      return at.x > left - 1 && at.x < right + 1 && at.y > bottom - 1 && at.y < top + 1 &&
             (bound.line.side(p) >= 0 || distance_in_front(bound.line, p) >= -slack);
    };
    const auto is_before = [&](const Line& wall) { return distance_in_front(wall, p) >= -slack; };
    return std::ranges::all_of(path_, is_within_bound) && std::ranges::all_of(walls_, is_before);
  }

  const Map& map_;
  const Tree& tree_;
  const NodeOutput output_;
  const Pool& pool_;
  const SegEnds ends_;
  std::vector<double> covered_;  // for each side, the length of its segs
  int64_t segs_left_;
  std::vector<Bound> path_;
  std::vector<Line> walls_;                        // of the subsector
  std::vector<std::pair<Point, double>> corners_;  // its segs' ends, each with its slack
};

}  // namespace

bool is_well_formed(std::span<const Tree::Node> nodes, size_t subsectors) {
  if (nodes.empty()) return subsectors == 1;
  std::vector<bool> reached(nodes.size() + subsectors);
  std::vector<std::pair<int32_t, int>> pending{{int32_t(nodes.size() - 1), 0}};
  while (!pending.empty()) {
    const auto [child, depth] = pending.back();
    pending.pop_back();
    const size_t number = child & ~Tree::kSubsector, at = number + (child < 0 ? nodes.size() : 0);
    if (number >= (child < 0 ? subsectors : nodes.size()) || reached[at] || depth > kDeepestStored)
      return false;
    reached[at] = true;
    if (child < 0) continue;
    for (int32_t below : nodes[child].children) pending.emplace_back(below, depth + 1);
  }
  return true;
}

bool take_over(const Map& map, const NodeOutput& output, uint32_t miniseg, const Pool& pool,
               Tree& tree) {
  for (Tree::Seg& seg : tree.segs) {
    if (output.closed && uint32_t(seg.linedef) == miniseg) seg.linedef = kNone;
  }
  for (Tree::Node& node : tree.nodes) {
    for (auto& [top, bottom, left, right] : node.bounds) {
      for (int32_t* bound : {&top, &bottom, &left, &right}) *bound = int16_t(*bound);
    }
  }
  return is_well_formed(tree.nodes, tree.subsectors.size()) &&
         SoundnessTest(map, tree, output, pool).run();
}

double mean_depth(const Map& map, const Tree& tree, bool closed) {
  const SegEnds ends(map, tree, closed);
  int64_t visits = 0, total = 0;
  std::vector<std::pair<int32_t, int>> pending{{tree.root(), 0}};
  while (!pending.empty()) {
    const auto [child, depth] = pending.back();
    pending.pop_back();
    if (child >= 0) {
      for (int32_t below : tree.nodes[child].children) pending.emplace_back(below, depth + 1);
      continue;
    }
    const Tree::Subsector subsector = tree.subsectors[child & ~Tree::kSubsector];
    for (int32_t i = 0; i < subsector.count; ++i) {
      const std::optional<Line> line = ends.of(subsector, i);
      if (!line || tree.segs[subsector.first + i].linedef == kNone) continue;
      const int64_t weight = traffic({to_vec(line->from), to_vec(line->to()), 0, 0, 0, kFront, 0});
      total += weight;
      visits += weight * depth;
    }
  }
  return double(visits) / double(std::max<int64_t>(total, 1));
}

}  // namespace bspforge
