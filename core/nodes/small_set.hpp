// Greedy planning for a set of at most 64 segs, where most of a build's partitions are tried. Each
// seg is a bit, and each candidate knows the segs on its sides as masks, so that dividing a set or
// judging a candidate takes a few instructions. A candidate that does not divide a set cannot
// divide a subset either, and is dropped.
#pragma once

#include "nodes/search.hpp"

namespace bspforge {

// A step of a plan, with the cost and the number of steps of the subtree that it starts.
struct CostedStep {
  Line line;
  int64_t cost = 0;
  size_t size = 1;
};
using CostedPlan = std::vector<CostedStep>;

class SmallSet {
 public:
  SmallSet(const EdgeSet& edge_set, const Strategy& strategy, bool avx2)
      : edge_set_(edge_set),
        weights_(strategy.weights),
        costs_(strategy.costs),
        tally_(avx2 ? tally_avx2 : tally_portable) {}

  // Takes on these edges, unless they have too many segs or a precious one, or the strategy weighs
  // segs by their traffic.
  bool load(Edges edges);

  // Appends a greedy subtree for the loaded edges and returns its cost. Gives up on reaching
  // `bound`. Its first partition may be given.
  int64_t greedy(int depth, int64_t bound, CostedPlan& steps);
  int64_t greedy_under(const Line& partition, int depth, int64_t bound, CostedPlan& steps);

 private:
  static constexpr size_t kMostSegs = 64;
  using Mask = uint64_t;

  struct Candidate {
    Mask front, back;  // a seg along it is on the side that it faces; a split one is on both
    Mask along;
    const Line* line;
  };
  using Candidates = std::span<Candidate>;

  void classify(Candidate& candidate, Mask segs) const;
  void classify_all(std::span<const SupportLine* const> supports);
  int64_t choose(Mask segs, Candidates candidates, int depth, int64_t bound, CostedPlan& steps);
  int64_t divide(Mask segs, const Candidate& partition, Candidates candidates, int depth,
                 int64_t bound, CostedPlan& steps);

  const EdgeSet& edge_set_;
  const PartitionWeights& weights_;
  const TreeCosts& costs_;
  decltype(&tally_avx2) tally_;
  // While a subtree is planned, a split edge is shortened to its piece there.
  std::array<Edge, kMostSegs> edges_;
  std::array<std::array<Mask, 2>, kMostSegs> segs_of_;  // for each edge, its front and back seg
  std::array<uint8_t, kMostSegs + 1> edge_of_;          // for each seg
  size_t edge_count_ = 0, candidate_count_ = 0;
  Mask all_ = 0;
  // A stack: each set's candidates follow its parent's, and are fewer from the second on.
  std::array<Candidate, kMostSegs*(kMostSegs + 5) / 2> candidates_;
};

}  // namespace bspforge
