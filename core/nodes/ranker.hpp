// Ranks the candidate partitions of a set of edges by their immediate effect, without looking
// ahead.
#pragma once

#include <span>
#include <vector>

#include "base/context.hpp"
#include "nodes/edge.hpp"
#include "nodes/tally.hpp"

namespace bspforge {

// The lowest score wins:
//
//   splits + skew^2 * (balance * sqrt(segs) + depth * segs - imbalance_bonus)
//          - collinear_bonus * (segs on the partition)
//
// Skew is the difference of the two halves over their sum. A good cut through n segs splits about
// sqrt(n) of them, so the reward for balance grows at that rate. In a small set `imbalance_bonus`
// outweighs it, because cutting off one subsector at a time leaves the fewest subsectors. Where
// `depth` is positive, the halves are measured by traffic instead of by segs.
struct PartitionWeights {
  size_t candidates;  // at most this many support lines are tried at a node
  float balance, depth, imbalance_bonus, collinear_bonus;
  float off_linedef_penalty;  // added for a partition that runs along no linedef
  // Past this depth, balance weighs more at each level, which bounds a tree's depth.
  int soft_depth_limit;

  // The factor of skew^2.
  float balance_at(int level, int32_t segs) const {
    const float depth_factor = float(1 + std::max(0, level - soft_depth_limit));
    return balance * depth_factor * std::sqrt(float(segs)) + depth * float(segs) - imbalance_bonus;
  }
};

// Splitting a precious line counts as this many splits.
inline constexpr int32_t kPreciousSplits = 1000;

inline constexpr size_t kMostRanked = 64;

class PartitionRanker {
 public:
  PartitionRanker(const EdgeSet& edge_set, const PartitionWeights& weights, const Context& context)
      : edge_set_(edge_set), weights_(weights), context_(context) {}

  // Fills `best` with partitions that leave segs on both sides, best first, and returns how many.
  // None means that the edges are convex: a subsector.
  // Up to `pairs` lines through two vertices compete too: all, or a sample that `seed` picks.
  size_t rank(Edges edges, int depth, std::span<Line> best, size_t pairs = 0, uint64_t seed = 0);

 private:
  struct Candidate {
    Line line;
    int32_t along;  // segs that lie on it
    uint8_t faces;  // the sides that they face
  };
  struct Ranking {
    size_t found = 0;
    float skew = 0;  // of the best
    int32_t split_cost = 0;
  };

  void gather(Edges edges, size_t limit);
  void add_axis_cuts(Edges edges);
  void add_pairs(Edges edges, size_t limit, uint64_t seed);
  void reserve(size_t more);
  void add(const SupportLine& support);
  void shortlist(int depth);
  void tally(size_t first_candidate, std::span<const TallyEdge> edges);
  void tally(size_t first_candidate) { tally(first_candidate, {edges_.data(), edge_count_}); }
  Ranking choose(Edges edges, int depth, std::span<Line> best, size_t pairs, uint64_t seed);
  Ranking pick_axis_cut(Edges edges, int depth, std::span<Line> best);
  Ranking pick(int depth, std::span<Line> best, bool may_be_lopsided) const;

  const EdgeSet& edge_set_;
  const PartitionWeights& weights_;
  const Context& context_;
  // The vectors only grow; the counts say how much of them is in use.
  std::vector<TallyEdge> edges_;
  std::vector<Candidate> candidates_;
  std::vector<CandidateBlock> blocks_;
  std::vector<Point> corners_;
  size_t edge_count_ = 0, count_ = 0;
  int32_t segs_ = 0, weight_ = 0;
};

}  // namespace bspforge
