#include "reject/sight.hpp"

#include "nodes/search.hpp"

namespace bspforge {
namespace {

// The sides that matter to sight: walls, and the borders between sectors.
std::vector<uint8_t> sides_in_sight(const Map& map, const Faces& faces, bool with_backs) {
  std::vector<uint8_t> sides(map.linedefs.size());
  for (Side side = 0; side < 2 * map.linedef_count(); ++side) {
    const Linedef& linedef = map.linedefs[side >> 1];
    if (!linedef.has_sides() || (linedef.self_referencing() && !linedef.blocks_sight)) continue;
    // The back of a wall is otherwise met only where sight leaks into the void.
    if (map.sector_of(side) != kNone || faces.ambiguous[side] || with_backs)
      sides[side >> 1] |= 1 << (side & 1);
  }
  return sides;
}

// The first arc that reaches past `low`.
template <typename Arcs>
auto first_past(Arcs& arcs, double low) {
  return std::partition_point(arcs.begin(), arcs.end(),
                              [low](const Arc& arc) { return arc.high <= low + kLeastArc; });
}

}  // namespace

struct SightTree::Builder {
  SightTree& tree;
  const Map& map;
  const Pool& pool;
  Divider divide;
  Plan::const_iterator step;

  Branch build(Edges edges, int depth) {
    pool.throw_if_closed();
    const Line partition = *step++;
    if (is_leaf(partition)) return leaf(edges);
    const Division division = divide(edges, partition, depth);
    const int32_t node = int32_t(tree.nodes_.size());
    tree.nodes_.emplace_back();
    const Branch a = build(division.halves[0], depth + 1), b = build(division.halves[1], depth + 1);
    tree.nodes_[node] = {partition, {a, b}};
    return {std::min(a.low_x, b.low_x),
            std::min(a.low_y, b.low_y),
            std::max(a.high_x, b.high_x),
            std::max(a.high_y, b.high_y),
            node,
            kNone};
  }

  Branch leaf(Edges edges) {
    const int32_t first = int32_t(tree.segs_.size());
    Box box;
    for (const Edge& edge : edges) {
      for (Vec p : {edge.a, edge.b}) {
        box.add(Box{{int32_t(std::floor(p.x)), int32_t(std::floor(p.y))},
                    {int32_t(std::ceil(p.x)), int32_t(std::ceil(p.y))}});
      }
      for_each_seg(edge, [&](Side side, Vec from, Vec to) {
        tree.segs_.push_back({from, to, map.line_of(side), side, map.sector_of(side),
                              map.linedefs[side >> 1].blocks_sight});
      });
    }
    return {
        float(box.low.x),          float(box.low.y), float(box.high.x), float(box.high.y), first,
        int32_t(tree.segs_.size())};
  }
};

SightTree::SightTree(const Map& map, const Faces& faces, bool with_backs, const Context& context) {
  // This tree is only used here, so it should be shallow and quick to make, and splits hardly
  // matter.
  const Strategy strategy{{.candidates = 32,
                           .balance = 1,
                           .depth = 0,
                           .imbalance_bonus = 0,
                           .collinear_bonus = 0.1f,
                           .off_linedef_penalty = 0,
                           .soft_depth_limit = 48},
                          {},
                          0,
                          1,
                          0};
  const EdgeSet edge_set(map, sides_in_sight(map, faces, with_backs));
  Progress ignored;
  const Plan plan = plan_tree(edge_set, {&strategy, 1}, {context.pool, ignored, context.avx2});
  root_ = Builder{*this, map, context.pool, Divider(map), plan.begin()}.build(edge_set.edges, 0);
}

bool SightCaster::may_show(const SightTree::Branch& branch) const {
  const Vec p = relative({branch.low_x, branch.low_y}),
            q = relative({branch.high_x, branch.high_y});
  const double top = std::max(p.y, q.y);
  if (top <= 0) return false;
  const double bottom = std::max(0.0, std::min(p.y, q.y));
  const double left = std::min(p.x, q.x), right = std::max(p.x, q.x);
  const double low = bearing({right, right > 0 ? bottom : top});
  const double high = bearing({left, left < 0 ? bottom : top});
  const auto arc = first_past(open_, low);
  return arc != open_.end() && arc->low + kLeastArc < high;
}

void SightCaster::see(const SightTree::Seg& seg, std::vector<Sighting>& seen) {
  // A ray leaves each sector through a seg that faces its origin, so the other segs can be skipped.
  if (seg.line.side(at_) <= 0) return;
  const Vec left = relative(seg.from), right = relative(seg.to);
  if (left.y <= 0 && right.y <= 0) return;
  const double low = right.y > 0 ? bearing(right) : -1, high = left.y > 0 ? bearing(left) : 1;

  const auto first = first_past(open_, low);
  auto last = first;
  for (; last != open_.end() && last->low + kLeastArc < high; ++last) {
    if (seg.sector == kNone) continue;
    seen.push_back({{std::max(low, last->low), std::min(high, last->high)}, seg.sector, seg.side});
  }
  if (!seg.blocks || first == last) return;
  const Arc before{first->low, low}, after{high, last[-1].high};
  auto at = open_.erase(first, last);
  for (const Arc& rest : {after, before}) {
    if (rest.high - rest.low > kLeastArc) at = open_.insert(at, rest);
  }
}

void SightCaster::look(Point from, Arc arc, bool backward, std::vector<Sighting>& seen) {
  at_ = from;
  from_ = to_vec(from);
  turn_ = backward ? -1 : 1;
  open_.assign(1, arc);
  pending_.assign(1, &tree_.root_);
  while (!pending_.empty() && !open_.empty()) {
    const SightTree::Branch* branch = pending_.back();
    pending_.pop_back();
    while (may_show(*branch)) {
      if (branch->last != kNone) {
        for (int32_t i = branch->first; i < branch->last; ++i) see(tree_.segs_[i], seen);
        break;
      }
      const SightTree::Node& node = tree_.nodes_[branch->first];
      const bool behind = node.partition.side(from) < 0;
      pending_.push_back(&node.branches[!behind]);
      branch = &node.branches[behind];
    }
  }
}

}  // namespace bspforge
