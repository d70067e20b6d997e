// Pieces of linedefs, and their exact division by a partition.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/map.hpp"

namespace bspforge {

inline int count_sides(uint8_t sides) { return (sides + 1) >> 1; }

// A piece of a linedef. It stands for the segs of both sides until a partition runs along it, which
// saves a third of the work. Its ends are never rounded.
struct Edge {
  Vec a, b;   // in the direction of its support line
  Side side;  // the side of the linedef that is on its right
  uint32_t support : 28;
  uint32_t precious : 1;
  // Which of `side` (kFront) and its opposite (kBack) need segs; none in a guard.
  uint32_t sides : 2;
  // It lies on an earlier partition, so its support line is no longer a candidate.
  uint32_t settled : 1;
};

// Estimates how often the engine looks up a point beside an edge. More things stand beside a long
// seg than beside a short one, so it counts for more.
inline int32_t traffic(const Edge& edge) {
  const double extent = std::abs(edge.b.x - edge.a.x) + std::abs(edge.b.y - edge.a.y);
  return count_sides(edge.sides) * int32_t(40 + std::min(extent, 96.0));
}
inline constexpr int32_t kUsualTraffic = 80;  // of one seg

using Edges = std::span<const Edge>;

inline int64_t traffic(Edges edges) {
  int64_t sum = 0;
  for (const Edge& edge : edges) sum += traffic(edge);
  return sum;
}

// Calls visit(side, from, to) for each seg that an edge stands for.
template <typename Visit>
void for_each_seg(const Edge& edge, Visit visit) {
  if (edge.sides & kFront) visit(edge.side, edge.a, edge.b);
  if (edge.sides & kBack) visit(edge.side ^ 1, edge.b, edge.a);
}

// An infinite line on which one or more linedefs lie. Each is one candidate partition.
struct SupportLine {
  Line line;
  float nx, ny, offset;  // its unit normal, and its distance from the origin along that

  explicit SupportLine(const Line& along) : line(along) {
    const Vec from = to_vec(along.from), delta = to_vec(along.delta);
    const double per_length = 1 / std::sqrt(delta.x * delta.x + delta.y * delta.y);
    nx = float(delta.y * per_length);
    ny = float(-delta.x * per_length);
    offset = float(double(nx) * from.x + double(ny) * from.y);
  }
};

// The input of a tree. Edges are sorted by support line, and dividing them keeps that order.
struct EdgeSet {
  const Map& map;
  std::vector<SupportLine> supports;
  std::vector<Edge> edges;

  // `sides` says for each linedef which of its sides take part.
  EdgeSet(const Map& source, std::span<const uint8_t> sides);

  // With the sides that shape the map's own tree.
  explicit EdgeSet(const Map& source);
};

struct Division {
  std::array<Edges, 2> halves;    // front and back
  int32_t splits = 0;             // segs added
  int32_t fractional_splits = 0;  // those of them that start between whole coordinates
  int32_t precious = 0;           // those of them on precious lines, and guards that were cut
  int32_t tiny_splits = 0;        // those of them that leave a piece too short to store
};

// Divides edges on the way down a tree, with one reused buffer for each depth.
class Divider {
 public:
  explicit Divider(const Map& map) : map_(map) {}

  // The halves last until the next call with the same depth.
  Division operator()(Edges edges, const Line& partition, int depth);

 private:
  struct Buffer {
    std::unique_ptr<Edge[]> edges;  // not a vector, which would first fill it with zeros
    size_t size = 0;
  };

  const Map& map_;
  std::vector<Buffer> buffers_;
};

// The line of a polyobject's guard that has segs outside it. Unlike other partitions, it may have
// no seg on its inner side.
std::optional<Line> guard_partition(Edges edges, const Map& map);

bool is_cut(const Edge& edge, const Line& partition, const Map& map);

// The sides of the partition on which it leaves segs.
uint8_t sides_reached(Edges edges, const Line& partition, const Map& map);

inline bool separates(Edges edges, const Line& partition, const Map& map) {
  return sides_reached(edges, partition, map) == kBothSides;
}

}  // namespace bspforge
