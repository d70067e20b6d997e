#include "nodes/edge.hpp"

#include "nodes/sides.hpp"

namespace bspforge {
namespace {

uint8_t swapped(uint8_t sides) { return uint8_t(sides >> 1 | (sides & 1) << 1); }

// Marks, beside kFront and kBack, a linedef that takes part as a guard.
constexpr uint8_t kGuard = 4;

// Tells which sides of a partition an edge reaches; none if it lies along it.
class Classifier {
 public:
  Classifier(const Line& line, const Map& map)
      : line_(line),
        map_(map),
        from_(to_vec(line.from)),
        delta_(to_vec(line.delta)),
        margin_(margin_of(line)),
        fractional_(map.grid_step != kUnit) {}

  uint8_t reach(const Edge& edge) const {
    const double a = side(edge.a, edge), b = side(edge.b, edge);
    return uint8_t((std::max(a, b) > margin_) | (std::min(a, b) < -margin_) << 1);
  }

  // For an edge along the partition: the sides of the partition that its segs face.
  uint8_t faces(const Edge& edge) const {
    return agrees(edge) ? uint8_t(edge.sides) : swapped(edge.sides);
  }

  bool agrees(const Edge& edge) const {
    return (edge.b.x - edge.a.x) * delta_.x + (edge.b.y - edge.a.y) * delta_.y > 0;
  }

  double side(Vec end, const Edge& edge) const {
    const double distance = (end.x - from_.x) * delta_.y - (end.y - from_.y) * delta_.x;
    if (!fractional_ || std::abs(distance) > margin_) return distance;
    return 2 * margin_ * fine_side(line_, end, map_.linedefs[edge.side >> 1].line);
  }

 private:
  const Line line_;
  const Map& map_;
  const Vec from_, delta_;
  const double margin_;
  const bool fractional_;
};

// The guarded area is in front of a guard's linedef.
uint8_t guarded_side(const Edge& guard) { return guard.side & 1 ? kBack : kFront; }

bool is_near(Vec p, Vec q) { return std::abs(p.x - q.x) < 1 && std::abs(p.y - q.y) < 1; }

std::vector<uint8_t> shaping_sides(const Map& map) {
  std::vector<uint8_t> sides;
  for (const Linedef& linedef : map.linedefs) {
    sides.push_back(linedef.is_guard() ? kGuard : linedef.sides() & linedef.shaping);
  }
  return sides;
}

}  // namespace

EdgeSet::EdgeSet(const Map& source) : EdgeSet(source, shaping_sides(source)) {}

SupportLine::SupportLine(const Line& along) : line(along) {
  const Vec from = to_vec(along.from), delta = to_vec(along.delta);
  nx = float(delta.y / length(along.delta));
  ny = float(-delta.x / length(along.delta));
  offset = float(double(nx) * from.x + double(ny) * from.y);
}

EdgeSet::EdgeSet(const Map& source, std::span<const uint8_t> sides) : map(source) {
  struct Entry {
    LineKey line_key;
    Side side;
  };
  std::vector<Entry> entries;
  entries.reserve(sides.size());
  for (int32_t i = 0; i < map.linedef_count(); ++i) {
    if (!sides[i] || !map.linedefs[i].has_length()) continue;
    const Side side = 2 * i + !points_up(map.linedefs[i].line.delta);
    entries.push_back({LineKey(map.line_of(side)), side});
  }
  // Guards are last in the map, so they stay last on each line.
  std::ranges::stable_sort(entries, {}, &Entry::line_key);

  edges.reserve(entries.size());
  for (size_t i = 0; i < entries.size(); ++i) {
    const Side side = entries[i].side;
    const Line line = map.line_of(side);
    if (i == 0 || entries[i].line_key != entries[i - 1].line_key) {
      supports.emplace_back(line);
    } else if (sides[side >> 1] != kGuard &&
               dot(line.delta, line.delta) >
                   dot(supports.back().line.delta, supports.back().line.delta)) {
      // The engine's side test is finer for a longer partition.
      supports.back() = SupportLine(line);
    }
    const uint8_t own = sides[side >> 1] & kBothSides, wanted = side & 1 ? swapped(own) : own;
    edges.push_back({to_vec(line.from), to_vec(line.to()), side, uint32_t(supports.size() - 1),
                     map.linedefs[side >> 1].precious, wanted, 0});
  }
}

Division Divider::operator()(Edges edges, const Line& partition, int depth) {
  if (buffers_.size() <= size_t(depth)) buffers_.resize(depth + 1);
  std::vector<Edge>& buffer = buffers_[depth];
  if (buffer.size() < 2 * edges.size()) buffer.resize(2 * edges.size());
  Edge *const front = buffer.data(), *const back = front + edges.size();

  const Classifier classifier(partition, map_);
  Division result;
  Edge *f = front, *b = back;
  for (const Edge& edge : edges) {
    const uint8_t reach = classifier.reach(edge);
    result.traffic += traffic(edge);
    // Writing to both halves and keeping one avoids a branch that cannot be predicted.
    *f = *b = edge;
    if (reach == kBothSides) {
      const Vec at = map_.linedefs[edge.side >> 1].line.crossing(partition);
      const bool starts_in_front = classifier.side(edge.a, edge) > 0;
      (starts_in_front ? f : b)->b = (starts_in_front ? b : f)->a = at;
      const int segs = count_sides(edge.sides);
      result.splits += segs;
      result.precious += std::max(segs, 1) * edge.precious;
      if (!is_whole(at)) result.fractional_splits += segs;
      if (is_near(at, edge.a) || is_near(at, edge.b)) result.tiny_splits += segs;
    } else if (reach == 0) {
      const uint32_t forward = classifier.agrees(edge) ? kFront : kBack;
      f->settled = b->settled = 1;
      f->sides = edge.sides & forward;
      b->sides = edge.sides & ~forward;
      const uint32_t kept = edge.sides ? edge.sides : guarded_side(edge);
      f += (kept & forward) != 0;
      b += (kept & ~forward) != 0;
      continue;
    }
    f += reach & 1;
    b += reach >> 1;
  }
  result.halves = {std::span(front, f), std::span(back, b)};
  return result;
}

std::optional<Line> guard_partition(Edges edges, const Map& map) {
  for (const Edge& guard : edges) {
    if (guard.sides || guard.settled) continue;
    const Line& line = map.linedefs[guard.side >> 1].line;
    if (!map.linedefs[guard.side >> 1].may_partition) continue;
    const auto is_outside = [classifier = Classifier(line, map)](const Edge& edge) {
      const uint8_t reach = classifier.reach(edge);
      return edge.sides && (reach ? reach : classifier.faces(edge)) & kBack;
    };
    if (std::ranges::any_of(edges, is_outside)) return line;
  }
  return std::nullopt;
}

bool is_cut(const Edge& edge, const Line& partition, const Map& map) {
  return Classifier(partition, map).reach(edge) == kBothSides;
}

uint8_t sides_reached(Edges edges, const Line& partition, const Map& map) {
  const Classifier classifier(partition, map);
  uint8_t reached = 0;
  for (const Edge& edge : edges) {
    if (!edge.sides) continue;
    const uint8_t reach = classifier.reach(edge);
    reached |= reach ? reach : classifier.faces(edge);
    if (reached == kBothSides) break;
  }
  return reached;
}

}  // namespace bspforge
