#include "nodes/convex.hpp"

#include "nodes/rounding.hpp"

namespace bspforge {

std::optional<Line> diagonal_of(const EdgeSet& edge_set) {
  const Point from = truncated(edge_set.edges[0].a, edge_set.map.grid_step);
  for (double share : {0.0, 1.0, 0.5}) {
    for (const Edge& edge : edge_set.edges) {
      const Vec way = edge.b - edge.a, to{edge.a.x + share * way.x, edge.a.y + share * way.y};
      const Line line{from, truncated(to, edge_set.map.grid_step) - from};
      if (!is_leaf(line) && fits_16_bits(line.delta) &&
          separates(edge_set.edges, line, edge_set.map))
        return line;
    }
  }
  return std::nullopt;
}

void add_root(const EmitContext& emit_context, Tree& tree) {
  if (tree.segs.size() == 1) {
    tree.segs.push_back(tree.segs[0]);
    tree.segs[0].to = tree.segs[0].from;
  }
  const int32_t last = int32_t(tree.segs.size() - 1);
  tree.subsectors = {{last, 0}, {1, last}};
  tree.nodes.push_back(
      {storable(emit_context.map.line_of(tree.segs[last].side()), emit_context.map.grid_step),
       {bounds_of(emit_context.bounds), bounds_of(emit_context.bounds)},
       {Tree::kSubsector, Tree::kSubsector | 1}});
}

}  // namespace bspforge
