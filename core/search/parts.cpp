#include "search/parts.hpp"

namespace bspforge {
namespace {

void cut_up(Edges edges, const Line*& step, int depth, size_t most, Divider& divide,
            std::vector<Part>& parts) {
  const Line* first = step;
  if (edges.size() <= most || is_leaf(*first)) {
    step = end_of(first);
    parts.push_back({{first, step}, {edges.begin(), edges.end()}, depth});
    return;
  }
  parts.push_back({{*step++}, {}, depth});
  for (Edges half : divide(edges, *first, depth).halves)
    cut_up(half, step, depth + 1, most, divide, parts);
}

}  // namespace

std::vector<Part> cut_up(const EdgeSet& edge_set, const Plan& plan, size_t most) {
  std::vector<Part> parts;
  Divider divide(edge_set.map);
  const Line* step = plan.data();
  cut_up(edge_set.edges, step, 0, most, divide, parts);
  return parts;
}

Plan joined(std::span<const Part> parts) {
  Plan plan;
  for (const Part& part : parts) plan.insert(plan.end(), part.plan.begin(), part.plan.end());
  return plan;
}

}  // namespace bspforge
