// Ranks the partitions of a set of edges by what one step shows.
#pragma once

#include <span>
#include <vector>

#include "base/context.hpp"
#include "nodes/edge.hpp"
#include "nodes/tally.hpp"

namespace bspforge {

// The lowest score wins:
//
//   splits + skew^2 * (balance * sqrt(segs) + level * segs - peel) - along * (segs on the
//   partition)
//
// where skew is the difference of the halves over their sum. A good cut through n segs splits about
// sqrt(n) of them, so that is what balance is worth. In a small set it is worth less than nothing:
// peeling one subsector off leaves the fewest. Depth itself grows with `level` * segs, and
// where that counts, the halves are weighed by traffic instead of by segs.
struct Taste {
  size_t candidates;  // at most this many carriers are tried at a node
  float balance, level, peel, along;
  float detour;  // added for a partition that runs along no linedef
  int deep;      // past this depth balance counts for ever more, which bounds the depth of any tree
};

// Splitting a precious line counts as this many splits.
inline constexpr int32_t kPreciousSplits = 1000;

inline constexpr size_t kMostRanked = 64;

class Chooser {
 public:
  Chooser(const Soup& soup, const Taste& taste, const Context& context)
      : soup_(soup), taste_(taste), context_(context) {}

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
  void add(const Carrier& carrier);
  void tally(size_t first_candidate);
  Ranking choose(Edges edges, int depth, std::span<Line> best, size_t pairs, uint64_t seed);
  Ranking pick_axis_cut(Edges edges, int depth, std::span<Line> best);
  Ranking pick(int depth, std::span<Line> best, bool may_peel) const;

  const Soup& soup_;
  const Taste& taste_;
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
