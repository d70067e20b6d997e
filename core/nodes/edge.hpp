// Pieces of linedefs, and their exact division by a partition.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "base/map.hpp"

namespace bspforge {

inline int count_sides(uint8_t sides) { return (sides + 1) >> 1; }

// A piece of a linedef. It stands for the segs of both sides until a partition runs along it, which
// saves a third of the work. Its ends are never rounded.
struct Edge {
  Vec a, b;   // in the direction of its carrier
  Side side;  // the side of the linedef that is on its right
  uint32_t carrier : 28;
  uint32_t precious : 1;
  uint32_t sides
      : 2;  // which of `side` (kFront) and its opposite (kBack) need segs; none in a guard
  uint32_t settled : 1;  // it lies on a partition already, so its carrier divides nothing
};

// How often the engine is likely to look beside an edge. Things stand where there is room, so a
// long seg counts for more than a short one.
inline int32_t traffic(const Edge& edge) {
  const double extent = std::abs(edge.b.x - edge.a.x) + std::abs(edge.b.y - edge.a.y);
  return count_sides(edge.sides) * int32_t(40 + std::min(extent, 96.0));
}
inline constexpr int32_t kUsualTraffic = 80;  // of one seg

using Edges = std::span<const Edge>;

// Calls visit(side, from, to) for each seg that an edge stands for.
template <typename Visit>
void for_each_seg(const Edge& edge, Visit visit) {
  if (edge.sides & kFront) visit(edge.side, edge.a, edge.b);
  if (edge.sides & kBack) visit(edge.side ^ 1, edge.b, edge.a);
}

// An infinite line that carries one or more linedefs. Each is one candidate partition.
struct Carrier {
  Line line;
  float nx, ny, offset;  // its unit normal, and its distance from the origin along that

  explicit Carrier(const Line& along);
};

// The input of a tree. Edges are sorted by carrier, and dividing them keeps that order.
struct Soup {
  const Map& map;
  std::vector<Carrier> carriers;
  std::vector<Edge> edges;

  // `sides` says for each linedef which of its sides take part.
  Soup(const Map& source, std::span<const uint8_t> sides);

  // With the sides that shape the map's own tree.
  explicit Soup(const Map& source);
};

struct Division {
  std::array<Edges, 2> halves;  // front and back
  int64_t traffic = 0;          // of all the edges
  int32_t splits = 0;           // segs added
  int32_t rough = 0;            // those of them that start between whole coordinates
  int32_t precious = 0;         // those of them on precious lines, and guards that were cut
  int32_t crumbs = 0;           // those of them that leave a piece too short to store
};

// Divides edges on the way down a tree, with one reused buffer for each depth.
class Divider {
 public:
  explicit Divider(const Map& map) : map_(map) {}

  // The halves last until the next call with the same depth.
  Division operator()(Edges edges, const Line& partition, int depth);

 private:
  const Map& map_;
  std::vector<std::vector<Edge>> buffers_;
};

// A fence with segs outside it. Unlike other partitions, it may have none inside.
std::optional<Line> fence_for(Edges edges, const Map& map);

bool is_cut(const Edge& edge, const Line& partition, const Map& map);

// The sides of the partition on which it leaves segs.
uint8_t sides_reached(Edges edges, const Line& partition, const Map& map);

inline bool separates(Edges edges, const Line& partition, const Map& map) {
  return sides_reached(edges, partition, map) == kBothSides;
}

}  // namespace bspforge
