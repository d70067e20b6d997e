#include "nodes/edge.hpp"

#include "base/radix_sort.hpp"
#include "nodes/classifier.hpp"

namespace bspforge {
namespace {

// Marks, beside kFront and kBack, a linedef that takes part as a guard.
constexpr uint8_t kGuard = 4;

constexpr size_t kSmallestBuffer = 64;

// The guarded area is in front of a guard's linedef.
uint8_t guarded_side(const Edge& guard) { return guard.side & 1 ? kBack : kFront; }

std::vector<uint8_t> shaping_sides(const Map& map) {
  std::vector<uint8_t> sides;
  for (const Linedef& linedef : map.linedefs) {
    sides.push_back(linedef.is_guard() ? kGuard : linedef.sides() & linedef.shaping);
  }
  return sides;
}

}  // namespace

EdgeSet::EdgeSet(const Map& source) : EdgeSet(source, shaping_sides(source)) {}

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
  radix_sort(entries, [](const Entry& entry) { return entry.line_key.offset; });
  radix_sort(entries, [](const Entry& entry) { return entry.line_key.direction.y; });
  radix_sort(entries, [](const Entry& entry) { return entry.line_key.direction.x; });

  edges.reserve(entries.size());
  supports.reserve(entries.size());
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
  Buffer& buffer = buffers_[depth];
  if (buffer.size < 2 * edges.size()) {
    buffer.size = std::max<size_t>(2 * edges.size(), kSmallestBuffer);
    buffer.edges.reset(new Edge[buffer.size]);
  }
  Edge *const front = buffer.edges.get(), *const back = front + edges.size();

  const Classifier classifier(partition, map_);
  Division result;
  Edge *f = front, *b = back;
  for (const Edge& edge : edges) {
    const uint8_t reach = classifier.reach(edge);
    // Writing to both halves and keeping one avoids a branch that cannot be predicted.
    const Edge copy = edge;
    *f = copy;
    *b = copy;
    if (reach == kBothSides) {
      const auto [at, starts_in_front] = classifier.cut(edge, result);
      (starts_in_front ? f : b)->b = (starts_in_front ? b : f)->a = at;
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
