#include "nodes/segs.hpp"

#include "nodes/rounding.hpp"

namespace bspforge {

Box Segs::add(std::span<const Piece> pieces) {
  const size_t first = tree_.segs.size();
  Box box;
  for (const Piece& piece : pieces) {
    if (!piece.is_drawn() && &piece != &pieces[0]) continue;
    if (piece.closes) {
      closing_segs_.push_back(closing_seg_for(piece));
      for (Point step : closing_segs_.back().steps) box.add(step);
    }
    tree_.segs.push_back({0, 0, 0, piece.side >> 1, piece.side & 1, 0});
    set_ends(tree_.segs.back(), piece.from, piece.to);
    box.add(piece.from);
    box.add(piece.to);
  }
  tree_.subsectors.push_back({int32_t(tree_.segs.size() - first), int32_t(first)});
  return box;
}

Segs::ClosingSeg Segs::closing_seg_for(const Piece& piece) const {
  const Line& line = piece.line;
  const auto extent = [](Point d) { return double(std::max(std::abs(d.x), std::abs(d.y))); };
  const auto stepped = [&](int way) {
    const double travelled =
        extent(piece.from - line.from) + way * kUnit / (output_.fractional ? 64 : 1);
    const double share = std::clamp(travelled / extent(line.delta), 0.0, 1.0);
    const Vec from = to_vec(line.from), delta = to_vec(line.delta);
    return snap(line, {from.x + share * delta.x, from.y + share * delta.y},
                output_.fractional ? 1 : kUnit);
  };
  const int way = dot(nearest(piece.middle) - piece.from, line.delta) > 0 ? 1 : -1;
  return {tree_.segs.size(), piece.from, {stepped(way), stepped(-way)}};
}

void Segs::finish() {
  if (closing_segs_.empty()) return;
  std::unordered_map<Side, std::vector<size_t>> along;
  for (const ClosingSeg& closing : closing_segs_) along[tree_.segs[closing.seg].side()];
  for (size_t i = 0; i < tree_.segs.size(); ++i) {
    if (const auto entry = along.find(tree_.segs[i].side()); entry != along.end())
      entry->second.push_back(i);
  }
  const auto take_step = [&](const ClosingSeg& closing, Point step) {
    Tree::Seg& seg = tree_.segs[closing.seg];
    const Point direction = map_.line_of(seg.side()).delta;
    const int64_t ahead = dot(step - closing.at, direction);
    for (size_t i : along[seg.side()]) {
      Tree::Seg& other = tree_.segs[i];
      const Point from = position(other, other.from), to = position(other, other.to);
      if (ahead > 0 && from == closing.at && dot(to - step, direction) > 0) {
        set_ends(other, step, to);
        set_ends(seg, closing.at, step);
        return true;
      }
      if (ahead < 0 && to == closing.at && dot(step - from, direction) > 0) {
        set_ends(other, from, step);
        set_ends(seg, step, closing.at);
        return true;
      }
    }
    return false;
  };
  // If no neighbour is long enough, the seg keeps zero length. It still closes the floor in ports
  // that clip floors by linedefs.
  for (const ClosingSeg& closing : closing_segs_) {
    if (!take_step(closing, closing.steps[0])) take_step(closing, closing.steps[1]);
  }
}

void Segs::set_ends(Tree::Seg& seg, Point from, Point to) {
  const Line line = map_.line_of(seg.side());
  seg.from = vertex(seg.linedef, from);
  seg.to = vertex(seg.linedef, to);
  seg.angle = binary_angle(output_.own_angles && from != to ? to - from : line.delta);
  seg.offset = int32_t(std::lround(length(from - line.from)));
}

// Two linedefs never share an added vertex, because ports move such a vertex onto its linedef, and
// a polyobject moves its vertices with it.
int32_t Segs::vertex(int32_t number, Point at) {
  const Linedef& linedef = map_.linedefs[number];
  if (at == linedef.line.from) return linedef.vertex[0];
  if (at == linedef.line.to()) return linedef.vertex[1];
  const Point travelled = at - linedef.line.from;
  const uint64_t key =
      uint64_t(number) << 32 | (uint32_t(std::abs(travelled.x)) + std::abs(travelled.y));
  const auto [entry, added] =
      added_.try_emplace(key, map_.vertex_count + int32_t(tree_.vertices.size()));
  if (added) tree_.vertices.push_back(to_fixed(at));
  return entry->second;
}

Point Segs::position(const Tree::Seg& seg, int32_t vertex) const {
  if (vertex >= map_.vertex_count) return from_fixed(tree_.vertices[vertex - map_.vertex_count]);
  const Linedef& linedef = map_.linedefs[seg.linedef];
  return vertex == linedef.vertex[0] ? linedef.line.from : linedef.line.to();
}

}  // namespace bspforge
