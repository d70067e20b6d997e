#include "nodes/small_set.hpp"

#include <bit>

#include "nodes/classifier.hpp"

namespace bspforge {

// Sets the bits of these segs' edges anew, by exact arithmetic.
inline void SmallSet::classify(Candidate& candidate, Mask segs) const {
  const Classifier classifier(*candidate.line, edge_set_.map);
  Mask front = candidate.front, back = candidate.back, along = candidate.along;
  while (segs) {
    const size_t i = edge_of_[std::countr_zero(segs)];
    const Mask own = segs_of_[i][0] | segs_of_[i][1];
    const uint8_t reach = classifier.reach(edges_[i]);
    const bool agrees = classifier.agrees(edges_[i]);
    const Mask is_along = -Mask(reach == 0);
    front = (front & ~own) | (own & -Mask(reach & kFront)) | (is_along & segs_of_[i][!agrees]);
    back = (back & ~own) | (own & -Mask(reach >> 1)) | (is_along & segs_of_[i][agrees]);
    along = (along & ~own) | (is_along & own);
    segs &= ~own;
  }
  candidate = {front, back, along, candidate.line};
}

// With each edge's bits as its weight, the tally gives masks, though only 32 bits at a time. It is
// taken with its margin each way, and just the edges on which the two differ are tested exactly.
void SmallSet::classify_all(std::span<const SupportLine* const> supports) {
  constexpr size_t kHalfBlock = kLanes / 2;
  CandidateBlock blocks[kMostSegs / kHalfBlock];
  const size_t block_count = (supports.size() + kHalfBlock - 1) / kHalfBlock;
  for (size_t i = 0; i < block_count * kHalfBlock; ++i) {
    const SupportLine& support = *supports[std::min(i, supports.size() - 1)];
    CandidateBlock& block = blocks[i / kHalfBlock];
    const size_t sure = i % kHalfBlock, possible = sure + kHalfBlock;
    block.nx[sure] = block.nx[possible] = support.nx;
    block.ny[sure] = block.ny[possible] = support.ny;
    block.low[sure] = block.high[possible] = support.offset - kTallyMargin;
    block.high[sure] = block.low[possible] = support.offset + kTallyMargin;
  }
  Mask unsure[kMostSegs];
  for (size_t i = 0; i < supports.size(); ++i) {
    candidates_[i] = {0, 0, 0, &supports[i]->line};
    unsure[i] = 0;
  }
  TallyEdge edges[kMostSegs];
  for (size_t first = 0, end = 0; first < edge_count_; first = end) {
    const int shift = std::countr_zero(segs_of_[first][0] | segs_of_[first][1]);
    for (; end < edge_count_; ++end) {
      const Mask bits = (segs_of_[end][0] | segs_of_[end][1]) >> shift;
      if (bits >> 32) break;
      const auto& [a, b] = std::pair(edges_[end].a, edges_[end].b);
      edges[end] = {float(a.x), float(a.y), float(b.x), float(b.y), int32_t(bits), 0};
    }
    tally_(blocks, block_count, edges + first, end - first);
    for (size_t i = 0; i < supports.size(); ++i) {
      const CandidateBlock& block = blocks[i / kHalfBlock];
      const size_t sure = i % kHalfBlock, possible = sure + kHalfBlock;
      candidates_[i].front |= Mask(uint32_t(block.front[sure])) << shift;
      candidates_[i].back |= Mask(uint32_t(block.back[sure])) << shift;
      unsure[i] |= Mask(uint32_t((block.front[sure] ^ block.front[possible]) |
                                 (block.back[sure] ^ block.back[possible])))
                   << shift;
    }
  }
  candidate_count_ = 0;
  for (size_t i = 0; i < supports.size(); ++i) {
    Candidate candidate = candidates_[i];
    classify(candidate, unsure[i]);
    candidates_[candidate_count_] = candidate;
    candidate_count_ += (candidate.front != 0) & (candidate.back != 0);
  }
}

bool SmallSet::load(Edges edges) {
  if (edges.size() > kMostSegs || weights_.depth > 0) return false;
  size_t segs = 0;
  bool precious = false;
  for (const Edge& edge : edges) {
    segs += count_sides(edge.sides);
    precious |= edge.precious;
  }
  if (segs > kMostSegs || precious) return false;

  edge_count_ = edges.size();
  all_ = segs ? ~Mask{0} >> (kMostSegs - segs) : 0;
  size_t seg = 0, count = 0;
  const SupportLine* supports[kMostSegs];
  uint32_t last_support = ~0u;
  for (size_t i = 0; i < edges.size(); ++i) {
    const Edge& edge = edges_[i] = edges[i];
    for (int back : {0, 1}) {
      const Mask has_seg = edge.sides >> back & 1;
      segs_of_[i][back] = has_seg << seg % kMostSegs;
      edge_of_[seg] = uint8_t(i);
      seg += has_seg;
    }
    supports[count] = &edge_set_.supports[edge.support];
    count += !edge.settled & (edge.support != last_support);
    last_support = edge.support;
  }
  classify_all(std::span(supports).first(count));
  return true;
}

int64_t SmallSet::greedy(int depth, int64_t bound, CostedPlan& steps) {
  return choose(all_, std::span(candidates_).first(candidate_count_), depth, bound, steps);
}

int64_t SmallSet::greedy_under(const Line& partition, int depth, int64_t bound, CostedPlan& steps) {
  Candidate given{0, 0, 0, &partition};
  classify(given, all_);
  return divide(all_, given, std::span(candidates_).first(candidate_count_), depth, bound, steps);
}

// Scores as PartitionRanker does.
int64_t SmallSet::choose(Mask segs, Candidates candidates, int depth, int64_t bound,
                         CostedPlan& steps) {
  if (candidates.empty()) return steps.emplace_back(), 0;
  const int count = std::popcount(segs);
  const float balance = weights_.balance_at(depth, count) / float(count * count);
  float lowest = std::numeric_limits<float>::max();
  size_t best = 0;
  for (size_t i = 0; i < candidates.size(); ++i) {
    const Candidate& candidate = candidates[i];
    const Mask beside = segs & ~candidate.along;
    const int front = std::popcount(beside & candidate.front);
    const int back = std::popcount(beside & candidate.back);
    const int along = std::popcount(segs & candidate.along);
    const float score = float(front + back + along - count) +
                        float((front - back) * (front - back)) * balance -
                        weights_.collinear_bonus * float(along);
    best = score < lowest ? i : best;
    lowest = std::min(score, lowest);
  }
  return divide(segs, candidates[best], candidates, depth, bound, steps);
}

int64_t SmallSet::divide(Mask segs, const Candidate& partition, Candidates candidates, int depth,
                         int64_t bound, CostedPlan& steps) {
  Division division;
  uint8_t split_edges[kMostSegs];
  Classifier::Cut cuts[kMostSegs];
  size_t split_count = 0;
  const Mask split_segs = segs & partition.front & partition.back;
  for (Mask rest = split_segs; rest;) {
    const uint8_t i = split_edges[split_count] = edge_of_[std::countr_zero(rest)];
    Edge edge = edges_[i];
    edge.sides = bool(segs & segs_of_[i][0]) * kFront | bool(segs & segs_of_[i][1]) * kBack;
    cuts[split_count++] = Classifier(*partition.line, edge_set_.map).cut(edge, division);
    rest &= ~(segs_of_[i][0] | segs_of_[i][1]);
  }
  int64_t cost = costs_.of(division, int64_t{kUsualTraffic} * std::popcount(segs));
  const size_t at = steps.size();
  steps.emplace_back();
  for (bool behind : {false, true}) {
    if (cost >= bound) break;
    const Mask half = segs & (behind ? partition.back : partition.front);
    const auto keep_dividing = [half, used = partition.line](Candidates from, Candidate* kept) {
      Candidate* end = kept;
      for (const Candidate& candidate : from) {
        const bool divides = ((half & candidate.front) != 0) & ((half & candidate.back) != 0) &
                             ((half & candidate.along) != 0) & (candidate.line != used);
        *end = candidate;
        end += divides;
      }
      return Candidates(kept, end);
    };
    // Done twice, it restores the edges.
    const auto swap_ends = [&] {
      for (size_t k = 0; k < split_count; ++k) {
        Edge& edge = edges_[split_edges[k]];
        std::swap(cuts[k].starts_in_front == behind ? edge.a : edge.b, cuts[k].at);
      }
    };
    Candidates own = keep_dividing(candidates, candidates.data() + candidates.size());
    if (!split_count || own.empty()) {
      cost += choose(half, own, depth + 1, bound - cost, steps);
      continue;
    }
    swap_ends();
    for (Candidate& candidate : own) classify(candidate, split_segs);
    cost += choose(half, keep_dividing(own, own.data()), depth + 1, bound - cost, steps);
    swap_ends();
  }
  steps[at] = {*partition.line, cost, steps.size() - at};
  return cost;
}

}  // namespace bspforge
