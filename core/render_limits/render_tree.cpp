#include "render_limits/render_tree.hpp"

namespace bspforge::render_limits {

// The arithmetic of Doom's R_PointOnSide.
bool RenderTree::Node::is_behind(Position p) const {
  if (delta.x == 0) return p.x <= from.x ? delta.y > 0 : delta.y < 0;
  if (delta.y == 0) return p.y <= from.y ? delta.x < 0 : delta.x > 0;
  const Fixed x = minus(p.x, from.x), y = minus(p.y, from.y);
  // If the two products differ in sign, the engine decides by sign bits alone, so zero counts as
  // positive.
  if (((x ^ delta.y) < 0) != ((y ^ delta.x) < 0)) return (x ^ delta.y) < 0;
  return fixed_mul(y, delta.x >> 16) >= fixed_mul(x, delta.y >> 16);
}

RenderTree::RenderTree(const Surfaces& surfaces, const Tree& tree) {
  constexpr int32_t kManySegs = 24;
  const auto position = [&](size_t vertex) {
    if (vertex < surfaces.vertices.size()) return surfaces.vertices[vertex];
    const Point added = tree.vertices.at(vertex - surfaces.vertices.size());
    return Position{added.x, added.y};
  };
  segs.reserve(tree.segs.size());
  for (const Tree::Seg& seg : tree.segs) {
    segs.push_back({position(seg.from), position(seg.to), (Angle(seg.angle) << 16) + kQuarter,
                    surfaces.sidedefs.at(seg.side())});
  }
  subsectors.reserve(tree.subsectors.size());
  for (const auto& [count, first] : tree.subsectors) {
    subsectors.push_back({first, count, surfaces.map.sector_of(tree.segs.at(first).side())});
    if (count <= kManySegs) continue;
    subsectors.back().run = int32_t(runs.size());
    add_run(first, count);
  }
  const auto fixed = [](const Tree::Bounds& b) {
    const auto whole = [](int32_t v) { return int16_t(v) * kOne; };
    return Bounds{whole(b.top), whole(b.bottom), whole(b.left), whole(b.right)};
  };
  nodes.reserve(tree.nodes.size());
  for (const auto& [line, bounds, children] : tree.nodes) {
    nodes.push_back({{line.from.x, line.from.y},
                     {line.delta.x, line.delta.y},
                     {fixed(bounds[0]), fixed(bounds[1])},
                     children});
  }
}

RenderTree::Bounds RenderTree::add_run(int32_t first, int32_t count) {
  const size_t index = runs.size();
  runs.emplace_back();
  Bounds all{INT32_MIN, INT32_MAX, INT32_MAX, INT32_MIN};
  const auto add = [&](const Bounds& b) {
    all = {std::max(all.top, b.top), std::min(all.bottom, b.bottom), std::min(all.left, b.left),
           std::max(all.right, b.right)};
  };
  if (count > Run::kShort) {
    add(add_run(first, count / 2));
    add(add_run(first + count / 2, count - count / 2));
  } else {
    for (int32_t i = first; i < first + count; ++i) {
      for (Position p : {segs.at(i).from, segs.at(i).to}) add({p.y, p.y, p.x, p.x});
    }
  }
  runs[index] = {all, first, count, int32_t(runs.size())};
  return all;
}

const RenderTree::Subsector& RenderTree::subsector_at(Position p) const {
  int32_t child = root();
  while (child >= 0) child = nodes[child].children[nodes[child].is_behind(p)];
  return subsectors[child & ~Tree::kSubsector];
}

}  // namespace bspforge::render_limits
