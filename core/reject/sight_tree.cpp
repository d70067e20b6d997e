#include "reject/sight_tree.hpp"

#include <utility>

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

// A sight tree should be shallow and quick to make, and splits hardly matter.
constexpr Strategy kShallow{{.candidates = 32,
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

class SightTreeBuilder {
 public:
  SightTreeBuilder(SightTree& tree, const EdgeSet& edge_set, const Context& context)
      : tree_(tree), edge_set_(edge_set), map_(edge_set.map), context_(context), divide_(map_) {}

  void build(const Plan& plan) {
    const Line* step = plan.data();
    close(!plan.empty() ? gather(edge_set_.edges, step, 0, true)
                        : plan_and_gather(edge_set_.edges, 0));
  }

 private:
  // A branch that is in no node yet.
  struct Loose {
    SightTree::Branch branch;
    Box box;  // in map units
    // Of the partition between this branch and the next: its line, and how many lie on each side.
    Line line = {};
    size_t in_front = 0, behind = 0;
  };

  // Whether the map's own tree has all these sides too, so that its leaves are convex with them.
  bool shape_the_maps_tree(Edges edges) const {
    bool all = true;
    for (const Edge& edge : edges) {
      const Linedef& linedef = map_.linedefs[edge.side >> 1];
      for_each_seg(edge, [&](Side side, Vec, Vec) {
        all &= linedef.sides() & linedef.shaping & 1 << (side & 1) && !linedef.moves;
      });
    }
    return all;
  }

  size_t plan_and_gather(Edges edges, int depth) {
    const Plan plan = plan_subtree(edge_set_, edges, depth, kShallow, context_);
    const Line* step = plan.data();
    return gather(edges, step, depth, false);
  }

  // Returns how many loose branches the subtree leaves, and moves `step` past it.
  size_t gather(Edges edges, const Line*& step, int depth, bool is_maps_plan) {
    context_.pool.throw_if_closed();
    const Line partition = *step++;
    if (is_leaf(partition)) {
      if (is_maps_plan && !shape_the_maps_tree(edges)) return plan_and_gather(edges, depth);
      return loose_.push_back(leaf(edges)), 1;
    }
    const Division division = divide_(edges, partition, depth);
    size_t in_front = gather(division.halves[0], step, depth + 1, is_maps_plan);
    size_t behind = gather(division.halves[1], step, depth + 1, is_maps_plan);
    while (in_front + behind > SightTree::kWidth) {
      if (behind >= in_front) {
        close(std::exchange(behind, 1));
        continue;
      }
      std::rotate(loose_.end() - in_front - behind, loose_.end() - behind, loose_.end());
      close(std::exchange(in_front, 1));
      std::rotate(loose_.end() - 1 - behind, loose_.end() - 1, loose_.end());
    }
    Loose& last_in_front = loose_[loose_.size() - behind - 1];
    last_in_front.line = partition;
    last_in_front.in_front = in_front;
    last_in_front.behind = behind;
    return in_front + behind;
  }

  // Makes a node of the last loose branches, which takes their place.
  void close(size_t count) {
    // A fractional origin is rounded to float, which must not hide a box.
    const float slack = map_.grid_step == kUnit ? 0 : 1.0f / 32;
    const std::span<const Loose> parts(loose_.end() - count, count);
    const size_t first_word = tree_.sector_words.size();
    const auto has_no_wall = [](const Loose& l) {
      return l.branch.first_word < l.branch.last_word;
    };
    const bool is_open = std::ranges::all_of(parts, has_no_wall);
    SightTree::Node& node = tree_.nodes.emplace_back();
    node.count = count;
    Box box;
    for (size_t k = 0; k < count; ++k) {
      const Loose& part = parts[k];
      node.low_x[k] = float(part.box.low.x) - slack,
      node.high_x[k] = float(part.box.high.x) + slack;
      node.low_y[k] = float(part.box.low.y) - slack,
      node.high_y[k] = float(part.box.high.y) + slack;
      node.branches[k] = part.branch;
      box.add(part.box);
      for (int32_t i = part.branch.first_word; is_open && i < part.branch.last_word; ++i)
        tree_.sector_words.push_back(SightTree::SectorWord(tree_.sector_words[i]));
      if (k + 1 == count) break;
      uint64_t moves = 0;
      for (size_t i = 0; i < part.in_front; ++i) moves += uint64_t{part.behind} << 8 * (k - i);
      for (size_t i = 1; i <= part.behind; ++i) moves -= uint64_t{part.in_front} << 8 * (k + i);
      node.partitions[k] = {part.line, moves};
    }
    loose_.resize(loose_.size() - count);
    const int32_t number = int32_t(tree_.nodes.size() - 1);
    loose_.push_back({{number, kNone, int32_t(first_word), join_words(first_word)}, box});
  }

  // Joins those with one index among the words from `first` on, and returns where they then end.
  int32_t join_words(size_t first) {
    std::vector<SightTree::SectorWord>& words = tree_.sector_words;
    if (words.size() - first < 2) return int32_t(words.size());
    std::ranges::sort(std::span(words).subspan(first), {}, &SightTree::SectorWord::index);
    size_t last = first;
    for (size_t i = first + 1; i < words.size(); ++i) {
      if (words[last].index == words[i].index) {
        words[last].bits |= words[i].bits;
      } else {
        words[++last] = words[i];
      }
    }
    words.resize(last + 1);
    return int32_t(words.size());
  }

  Loose leaf(Edges edges) {
    std::vector<SightTree::Seg>& segs = tree_.segs;
    const size_t first = segs.size(), first_word = tree_.sector_words.size();
    constexpr double kFar = 1e6;
    Vec low{kFar, kFar}, high{-kFar, -kFar};
    bool is_open = true;
    for (const Edge& edge : edges) {
      low = {std::min({low.x, edge.a.x, edge.b.x}), std::min({low.y, edge.a.y, edge.b.y})};
      high = {std::max({high.x, edge.a.x, edge.b.x}), std::max({high.y, edge.a.y, edge.b.y})};
      for_each_seg(edge, [&](Side side, Vec from, Vec to) {
        const bool blocks = map_.linedefs[side >> 1].blocks_sight;
        segs.push_back({map_.line_of(side), from, to, side, map_.sector_of(side), blocks});
        is_open &= !blocks & (map_.sector_of(side) != kNone);
      });
    }
    for (size_t i = first; is_open && i < segs.size(); ++i) {
      const size_t sector = segs[i].sector;
      if (i == first || segs[i].sector != segs[i - 1].sector)
        tree_.sector_words.push_back({sector / 64, uint64_t{1} << sector % 64});
    }
    return {{int32_t(first), int32_t(segs.size()), int32_t(first_word), join_words(first_word)},
            {{int32_t(std::floor(low.x)), int32_t(std::floor(low.y))},
             {int32_t(std::ceil(high.x)), int32_t(std::ceil(high.y))}}};
  }

  SightTree& tree_;
  const EdgeSet& edge_set_;
  const Map& map_;
  const Context& context_;
  Divider divide_;
  std::vector<Loose> loose_;
};

}  // namespace

SightTree::SightTree(const Map& map, const Faces& faces, bool with_backs, const Plan& plan,
                     const Context& context) {
  const EdgeSet edge_set(map, sides_in_sight(map, faces, with_backs));
  Progress ignored;
  const Context unwatched{context.pool, ignored, context.avx2};
  segs.reserve(2 * edge_set.edges.size());
  nodes.reserve(edge_set.edges.size() / 8);
  SightTreeBuilder(*this, edge_set, unwatched).build(plan);
}

}  // namespace bspforge
