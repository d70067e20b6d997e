// The old partitions are applied to today's edges with exact arithmetic, so nothing else of the old
// tree is trusted. On the way back up, a subtree that needed repairs competes with a new one.
#include "search/adapt.hpp"

#include <bit>

#include "base/columns.hpp"
#include "nodes/rounding.hpp"

namespace bspforge {
namespace {

// A new subtree is tried each time that the number of edges passes a power of four, and only if one
// node in so many was repaired. Where fewer were, a tree from a long search wins anyway.
constexpr int64_t kNodesPerRepair = 32;

int scale_of(Edges edges) { return int(std::bit_width(edges.size()) / 2); }

class Adapter {
 public:
  Adapter(const EdgeSet& edge_set, std::span<const Tree::Node> nodes, const Strategy& strategy,
          const Context& context)
      : edge_set_(edge_set),
        map_(edge_set.map),
        nodes_(nodes),
        strategy_(strategy),
        context_(context),
        ranker_(edge_set, strategy.weights, context),
        divide_(map_),
        splits_left_(most_splits(edge_set.edges)) {
    for (const Linedef& linedef : map_.linedefs) {
      vertices_.push_back(key_of(linedef.line.from));
      vertices_.push_back(key_of(linedef.line.to()));
    }
    vertices_ = distinct_values(std::move(vertices_));
  }

  Plan run() {
    follow(edge_set_.edges, nodes_.empty() ? Tree::kSubsector : int32_t(nodes_.size() - 1), 0, 0);
    return std::move(plan_);
  }

 private:
  struct Outcome {
    int64_t cost = 0, repairs = 0;
  };

  static int64_t key_of(Point p) { return int64_t{p.x} * (int64_t{1} << 32) + p.y; }

  bool is_vertex(Point p) const { return std::ranges::binary_search(vertices_, key_of(p)); }

  bool is_convex(Edges edges, int depth) {
    Line any;
    return !ranker_.rank(edges, depth, {&any, 1});
  }

  // Puts a new subtree in the place of the steps from `first` on, if it costs less than `cost`.
  int64_t replan(Edges edges, int depth, size_t first, int64_t cost) {
    const Plan fresh = plan_subtree(edge_set_, edges, depth, strategy_, context_);
    const Line* step = fresh.data();
    const int64_t fresh_cost = subtree_cost(edges, step, strategy_.costs, divide_, depth);
    if (fresh_cost >= cost) return cost;
    plan_.resize(first);
    plan_.insert(plan_.end(), fresh.begin(), fresh.end());
    return fresh_cost;
  }

  Outcome follow(Edges edges, int32_t child, int depth, int parent_scale) {
    context_.pool.throw_if_closed();
    const size_t first = plan_.size();
    Line partition;
    for (; child >= 0; partition = {}) {
      partition = from_stored(nodes_[child].partition);
      // A fractional partition could not be stored for a whole map.
      const bool is_storable =
          is_on_grid(partition.from, map_.grid_step) && is_on_grid(partition.delta, map_.grid_step);
      if (is_leaf(partition) || !is_storable) {
        partition = {};
        break;
      }
      const uint8_t reached = sides_reached(edges, partition, map_);
      if (reached == kBothSides) break;
      child = nodes_[child].children[reached == kBack];  // what lay on its other side has gone
    }
    if (is_leaf(partition)) {
      if (is_convex(edges, depth)) return plan_.emplace_back(), Outcome{};
      const int64_t cost = replan(edges, depth, first, std::numeric_limits<int64_t>::max());
      return {cost, int64_t(plan_.size() - first) / 2};
    }

    check_depth(depth, edges[0].a);
    const Division division = divide_(edges, partition, depth);
    if ((splits_left_ -= division.splits) < 0) throw Unbuildable("it has too many splits");
    const bool has_lost_its_line = !is_vertex(partition.from) && !is_vertex(partition.to());
    Outcome outcome{strategy_.costs.of(division, edges), has_lost_its_line};
    plan_.push_back(partition);
    for (int k : {0, 1}) {
      const Outcome half =
          follow(division.halves[k], nodes_[child].children[k], depth + 1, scale_of(edges));
      outcome = {outcome.cost + half.cost, outcome.repairs + half.repairs};
    }
    if (plan_.size() - first == 3 && is_convex(edges, depth)) {
      plan_.resize(first);
      return plan_.emplace_back(), Outcome{0, outcome.repairs};
    }
    const int64_t node_count = int64_t(plan_.size() - first) / 2;
    const bool has_changed = outcome.repairs * kNodesPerRepair >= node_count;
    if ((has_changed && scale_of(edges) < parent_scale) || division.precious)
      outcome.cost = replan(edges, depth, first, outcome.cost);
    return outcome;
  }

  const EdgeSet& edge_set_;
  const Map& map_;
  const std::span<const Tree::Node> nodes_;
  const Strategy& strategy_;
  const Context& context_;
  PartitionRanker ranker_;
  Divider divide_;
  int64_t splits_left_;
  std::vector<int64_t> vertices_;  // as keys, ascending
  Plan plan_;
};

}  // namespace

Plan adapt(const EdgeSet& edge_set, std::span<const Tree::Node> nodes, const Strategy& strategy,
           const Context& context) {
  return Adapter(edge_set, nodes, strategy, context).run();
}

}  // namespace bspforge
