// Estimates what a subsector adds to the overflow score, from its sides alone.
#pragma once

#include "nodes/edge.hpp"
#include "overflow/score.hpp"

namespace bspforge::overflow {

// A seg costs a drawseg in each view that sees it. A subsector costs a visplane in each view in
// which one of its segs needs columns that its floor's first visplane already uses, and likewise
// for its ceiling. Neither depends much on the tree, so both are measured under one tree and used
// to judge others.
class LeafCosts {
 public:
  // Costs are scaled so that a whole tree costs this much, which makes rounding them to integers
  // harmless.
  static constexpr double kTotal = 1e12;

  // `render_tree` is that of `tree`, and the samples' counts are under it.
  LeafCosts(const render_limits::Surfaces& surfaces, const Tree& tree,
            const render_limits::RenderTree& render_tree,
            std::span<const render_limits::Sample> samples, const OverflowScore& score,
            uint64_t seed, Pool& pool);

  int64_t of_leaf(Edges edges) const;

 private:
  // The size of a bit set of views, with a bit each for a view's floor and ceiling. Views are
  // sampled in proportion to their weight, so every bit costs the same.
  static constexpr size_t kWords = 128;

  // A clash is a view in which the side's seg needs a new visplane for its floor or its ceiling.
  struct SideCost {
    int64_t seg = 0;
    std::vector<std::pair<uint32_t, uint64_t>> clashes;  // the words that have a bit set
  };

  std::vector<SideCost> costs_;  // by Side
  int64_t clash_cost_ = 0;
};

}  // namespace bspforge::overflow
