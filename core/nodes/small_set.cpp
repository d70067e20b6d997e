#include "nodes/small_set.hpp"

#include <bit>
#include <ranges>

#include "nodes/classifier.hpp"

namespace bspforge {

template <typename EdgeNumbers>
void SmallSet::classify(Candidate& candidate, const EdgeNumbers& numbers) const {
  const Classifier classifier(*candidate.line, edge_set_.map);
  Mask front = 0, back = 0, along = 0, all = 0;
  for (size_t i : numbers) {
    const uint8_t reach = classifier.reach(edges_[i]);
    const Mask segs = segs_of_[i][0] | segs_of_[i][1];
    front |= segs & -Mask(reach & kFront);
    back |= segs & -Mask(reach >> 1);
    all |= segs;
  }
  for (Mask rest = along = all & ~(front | back); rest; rest &= rest - 1) {
    const size_t i = edge_of_[std::countr_zero(rest)];
    const bool agrees = classifier.agrees(edges_[i]);
    front |= segs_of_[i][!agrees];
    back |= segs_of_[i][agrees];
  }
  candidate = {(candidate.front & ~all) | front, (candidate.back & ~all) | back,
               (candidate.along & ~all) | along, candidate.line};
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
  uint32_t last_support = ~0u;
  for (size_t i = 0; i < edges.size(); ++i) {
    const Edge& edge = edges_[i] = edges[i];
    for (int back : {0, 1}) {
      const Mask has_seg = edge.sides >> back & 1;
      segs_of_[i][back] = has_seg << seg % kMostSegs;
      if (has_seg) edge_of_[seg++] = uint8_t(i);
    }
    candidates_[count] = {0, 0, 0, &edge_set_.supports[edge.support].line};
    count += !edge.settled & (edge.support != last_support);
    last_support = edge.support;
  }
  candidate_count_ = 0;
  for (Candidate candidate : std::span(candidates_).first(count)) {
    classify(candidate, std::views::iota(size_t{0}, edge_count_));
    candidates_[candidate_count_] = candidate;
    candidate_count_ += (candidate.front != 0) & (candidate.back != 0);
  }
  return true;
}

int64_t SmallSet::greedy(int depth, int64_t bound, CostedPlan& steps) {
  return choose(all_, std::span(candidates_).first(candidate_count_), depth, bound, steps);
}

int64_t SmallSet::greedy_under(const Line& partition, int depth, int64_t bound, CostedPlan& steps) {
  Candidate given{0, 0, 0, &partition};
  classify(given, std::views::iota(size_t{0}, edge_count_));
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
  division.traffic = kUsualTraffic * std::popcount(segs);
  uint8_t split_edges[kMostSegs];
  Classifier::Cut cuts[kMostSegs];
  size_t split_count = 0;
  for (Mask rest = segs & partition.front & partition.back; rest;) {
    const uint8_t i = split_edges[split_count] = edge_of_[std::countr_zero(rest)];
    Edge edge = edges_[i];
    edge.sides = bool(segs & segs_of_[i][0]) * kFront | bool(segs & segs_of_[i][1]) * kBack;
    cuts[split_count++] = Classifier(*partition.line, edge_set_.map).cut(edge, division);
    rest &= ~(segs_of_[i][0] | segs_of_[i][1]);
  }
  int64_t cost = costs_.of(division);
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
    for (Candidate& candidate : own) classify(candidate, std::span(split_edges, split_count));
    cost += choose(half, keep_dividing(own, own.data()), depth + 1, bound - cost, steps);
    swap_ends();
  }
  steps[at] = {*partition.line, cost, steps.size() - at};
  return cost;
}

}  // namespace bspforge
