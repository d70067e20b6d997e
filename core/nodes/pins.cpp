#include "nodes/pins.hpp"

#include <optional>

#include "nodes/rounding.hpp"

namespace bspforge {
namespace {

constexpr size_t kDeepestPin = 200;  // pins close together lie below each other

// In the pinned subsector; each wall is copied into four more segs.
constexpr size_t kMostWalls = 16;

// A line that has the subsector's floor in front, and the point behind it.
std::optional<Line> separator_at(const Map& map, bool closed, const Tree& tree,
                                 const Descent& descent, Point at) {
  std::vector<Line> bounds;
  for (Side side : drawn_sides(tree, descent.child, closed)) bounds.push_back(map.line_of(side));
  // An earlier pin's subsector draws nothing, so any of its lines may serve as the separator.
  const std::span<const Tree::Seg> segs = tree.segs_of(descent.child);
  if (bounds.empty() && (!closed || segs.size() == 1)) {
    for (const Tree::Seg& seg : segs) bounds.push_back(map.line_of(seg.side()));
  }
  for (const auto& [node, behind] : descent.steps) {
    const Line line = from_stored(tree.nodes[node].partition);
    bounds.push_back(behind ? Line{line.from, -line.delta} : line);
  }
  bool to_the_west = false, to_the_south = false;
  for (Line separator : bounds) {
    // R_PointOnSide is wrong at a partition's start.
    if (separator.from == at) separator.from = separator.to();
    if (is_behind(separator, at) && fits_16_bits(separator.from)) return separator;
    if (separator.side(at) == 0) (separator.delta.x ? to_the_south : to_the_west) = true;
  }
  // The floor holds the point only as its north-east corner.
  if (to_the_west && to_the_south) return Line{at, Point{1, -1} * kUnit};
  return std::nullopt;
}

}  // namespace

bool is_behind(const Line& partition, Point p) {
  const auto [dx, dy] = partition.delta;
  if (const int64_t side = partition.side(p)) return side < 0;
  // A point on a horizontal or vertical partition counts as south or west of it. A point on any
  // other is behind it, except at the partition's start, where the engine's shortcut by sign bits
  // can say otherwise.
  if (dx == 0 || dy == 0) return dy > 0 || dx < 0;
  return !(p == partition.from && dx < 0 && dy > 0);
}

std::vector<Side> drawn_sides(const Tree& tree, int32_t child, bool closed) {
  const std::span<const Tree::Seg> segs = tree.segs_of(child);
  std::vector<Side> sides;
  for (size_t i = 0; i < segs.size(); ++i) {
    const int32_t to = closed ? segs[(i + 1) % segs.size()].from : segs[i].to;
    if (segs[i].linedef != kNone && segs[i].from != to) sides.push_back(segs[i].side());
  }
  return sides;
}

Descent::Descent(const Tree& tree, Point at) : child(tree.root()) {
  while (child >= 0) {
    steps.emplace_back(child, is_behind(from_stored(tree.nodes[child].partition), at));
    child = tree.nodes[child].children[steps.back().second];
  }
}

void pin(const Map& map, bool closed, Point at, Side naming_side, Tree& tree) {
  if (naming_side == kNone) return;
  const Descent descent(tree, at);
  if (descent.steps.empty() || descent.steps.size() > kDeepestPin) return;
  if (!is_on_grid(at, kUnit) || !fits_16_bits(at + Point{kUnit, -kUnit})) return;
  const std::optional<Line> separator = separator_at(map, closed, tree, descent, at);
  if (!separator) return;

  // Every other point behind the separator keeps its sector, and is enclosed by the same walls.
  std::vector<Tree::Seg> walls;
  for (const Tree::Seg& seg : tree.segs_of(descent.child)) {
    if (walls.empty() || (!closed && map.sector_of(seg.side() ^ 1) == kNone)) walls.push_back(seg);
  }
  // Hexen would treat a copy of a polyobject's seg as a part of that polyobject.
  const auto is_precious = [&](const Tree::Seg& seg) { return map.linedefs[seg.linedef].precious; };
  if (walls.size() > kMostWalls || std::ranges::any_of(walls, is_precious)) return;

  const auto add_subsector = [&](std::vector<Tree::Seg> segs) {
    tree.subsectors.push_back({int32_t(segs.size()), int32_t(tree.segs.size())});
    for (Tree::Seg& seg : segs) seg.to = closed ? kNone : seg.from;
    tree.segs.insert(tree.segs.end(), segs.begin(), segs.end());
    return Tree::kSubsector | int32_t(tree.subsectors.size() - 1);
  };

  const Line line = map.line_of(naming_side);
  const Tree::Bounds added = bounds_of({line.from, line.from});
  for (const auto& [node, behind] : descent.steps) {
    Tree::Bounds& b = tree.nodes[node].bounds[behind];
    b = {std::max(b.top, added.top), std::min(b.bottom, added.bottom), std::min(b.left, added.left),
         std::max(b.right, added.right)};
  }
  const auto [parent, behind] = descent.steps.back();
  const Tree::Bounds bounds = tree.nodes[parent].bounds[behind];
  const auto add_node = [&](const Line& partition, int32_t front, int32_t back) {
    tree.nodes.insert(tree.nodes.end() - 1,  // the root stays last
                      {storable(partition, map.grid_step), {bounds, bounds}, {front, back}});
    return tree.root() - 1;
  };
  // Only the point itself is behind both diagonals both ways round.
  int32_t child = add_subsector({{map.vertex_of(naming_side), 0, binary_angle(line.delta),
                                  naming_side >> 1, naming_side & 1, 0}});
  for (Point way : {Point{1, 1}, Point{-1, -1}, Point{1, -1}, Point{-1, 1}}) {
    const Point from = way == Point{-1, 1} ? at - way * kUnit : at;
    child = add_node({from, way * kUnit}, add_subsector(walls), child);
  }
  child = add_node(*separator, descent.child, child);
  tree.nodes[descent.steps.size() == 1 ? tree.root() : parent].children[behind] = child;
}

}  // namespace bspforge
