#include "nodes/floors.hpp"

#include "nodes/rounding.hpp"

namespace bspforge {

Polygon cell_of(std::span<const Line> path) {
  constexpr int32_t kReach = (32768 + 16) * kUnit;  // past a wall at the edge of the range
  Polygon cell = polygon_of({{-kReach, -kReach}, {kReach, kReach}});
  for (const Line& line : path) cell = clipped(cell, line);
  return cell;
}

void for_each_floor(const Map& map, const Tree& tree, int32_t child, Polygon cell, const Pool& pool,
                    const std::function<void(int32_t, const Polygon&)>& visit) {
  std::vector<std::pair<int32_t, Polygon>> pending;  // another builder's tree may be of any depth
  pending.emplace_back(child, std::move(cell));
  while (!pending.empty()) {
    pool.throw_if_closed();
    std::tie(child, cell) = std::move(pending.back());
    pending.pop_back();
    if (cell.empty()) continue;
    if (child >= 0) {
      const Tree::Node& node = tree.nodes.at(child);
      const Line partition = from_stored(node.partition);
      pending.emplace_back(node.children[1], clipped(cell, {partition.from, -partition.delta}));
      pending.emplace_back(node.children[0], clipped(cell, partition));
      continue;
    }
    const auto [count, first] = tree.subsectors.at(child & ~Tree::kSubsector);
    for (int32_t i = first; i < first + count; ++i) {
      const Tree::Seg& seg = tree.segs.at(i);
      if (uint32_t(seg.linedef) < map.linedefs.size())
        cell = clipped(cell, map.line_of(seg.side()));
    }
    if (!cell.empty()) visit(child & ~Tree::kSubsector, cell);
  }
}

void mark_closing_pieces(std::vector<Piece>& pieces, std::span<const Line> path) {
  const auto is_dropped = [](const Piece& piece) {
    return piece.rounds_to_point() && !piece.hidden;
  };
  if (std::ranges::none_of(pieces, is_dropped)) return;
  Polygon floor = cell_of(path);
  for (const Piece& piece : pieces) {
    if (!is_dropped(piece)) floor = clipped(floor, piece.line);
  }
  for (Piece& piece : pieces) {
    if (!is_dropped(piece)) continue;
    piece.closes = std::ranges::any_of(floor, [&](const Corner& corner) {
      return piece.line.side(corner.at) < -length(piece.line.delta);
    });
    if (piece.closes) floor = clipped(floor, piece.line);
  }
}

}  // namespace bspforge
