#include "nodes/convex.hpp"

#include "nodes/rounding.hpp"

namespace bspforge {

std::optional<Line> diagonal_of(const Soup& soup) {
  const Point from = truncated(soup.edges[0].a, soup.map.grain);
  for (double share : {0.0, 1.0, 0.5}) {
    for (const Edge& edge : soup.edges) {
      const Vec way = edge.b - edge.a, to{edge.a.x + share * way.x, edge.a.y + share * way.y};
      const Line line{from, truncated(to, soup.map.grain) - from};
      if (!is_leaf(line) && fits_16_bits(line.delta) && separates(soup.edges, line, soup.map))
        return line;
    }
  }
  return std::nullopt;
}

void add_root(const Soil& soil, Tree& tree) {
  if (tree.segs.size() == 1) {
    tree.segs.push_back(tree.segs[0]);
    tree.segs[0].to = tree.segs[0].from;
  }
  const int32_t last = int32_t(tree.segs.size() - 1);
  tree.subsectors = {{last, 0}, {1, last}};
  tree.nodes.push_back({storable(soil.map.line_of(tree.segs[last].side()), soil.map.grain),
                        {bounds_of(soil.bounds), bounds_of(soil.bounds)},
                        {Tree::kSubsector, Tree::kSubsector | 1}});
}

}  // namespace bspforge
