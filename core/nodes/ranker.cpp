#include "nodes/ranker.hpp"

#include "base/splitmix.hpp"

namespace bspforge {
namespace {

constexpr size_t kEdgesForShortlist = 512, kSampleStep = 4, kShortlisted = 48;

constexpr size_t kPairsPerTask = 1 << 16;

// In a round room or a spiral, no linedef divides the edges evenly. Where the best candidate's skew
// exceeds this, horizontal and vertical cuts through some of the vertices compete too.
constexpr float kLopsided = 0.6f;
constexpr size_t kEdgesForAxisCuts = 32, kMostAxisCuts = 64;

// Cutting small pieces off a large spiral only postpones the splits that it needs, and each cut
// costs a pass over all its edges. So lopsided partitions are avoided in a set with more than this
// many edges for each level of PartitionWeights::soft_depth_limit.
constexpr size_t kLopsidedEdgesPerLevel = 40;

// Proving a set of edges convex takes quadratic time, so a larger set is halved instead.
constexpr size_t kLargestLeaf = 1000;

}  // namespace

inline void PartitionRanker::add(const SupportLine& support) {
  CandidateBlock& block = blocks_[count_ / kLanes];
  const size_t lane = count_ % kLanes;
  block.nx[lane] = support.nx;
  block.ny[lane] = support.ny;
  block.low[lane] = support.offset - kTallyMargin;
  block.high[lane] = support.offset + kTallyMargin;
  candidates_[count_++] = {support.line, 0, 0};
}

void PartitionRanker::reserve(size_t more) {
  if (candidates_.size() >= count_ + more) return;
  candidates_.resize(count_ + more);
  blocks_.resize(candidates_.size() / kLanes + 1);
}

void PartitionRanker::gather(Edges edges, size_t limit) {
  if (edges_.size() < edges.size()) edges_.resize(edges.size());
  edge_count_ = edges.size();
  count_ = 0;
  reserve(std::min(limit, edges.size()) + kMostAxisCuts);
  TallyEdge* out = edges_.data();
  const bool by_traffic = weights_.depth > 0;
  int32_t total = 0, total_weight = 0, support = kNone;
  size_t credit = 0;
  for (const Edge& edge : edges) {
    const int32_t segs = count_sides(edge.sides);
    const int32_t weight = by_traffic ? traffic(edge) : segs;
    *out++ = {float(edge.a.x), float(edge.a.y), float(edge.b.x),
              float(edge.b.y), weight,          segs + kPreciousSplits * int32_t(edge.precious)};
    total += segs;
    total_weight += weight;
    if (edge.settled || !segs) continue;
    if (int32_t(edge.support) != support) {
      // Edges are sampled at even intervals, so a support line with many edges is likely to be
      // tried.
      credit += std::min(limit, edges.size());
      if (credit < edges.size()) continue;
      credit -= edges.size();
      support = edge.support;
      add(edge_set_.supports[support]);
    }
    candidates_[count_ - 1].along += segs;
    candidates_[count_ - 1].faces |= edge.sides;
  }
  segs_ = total;
  weight_ = total_weight;
}

// Keeps the candidates that do best on a sample of the edges.
void PartitionRanker::shortlist(int depth) {
  std::vector<TallyEdge> sample;
  int32_t weight = 0;
  for (size_t i = 0; i < edge_count_; i += kSampleStep) {
    sample.push_back(edges_[i]);
    weight += edges_[i].weight;
  }
  tally(0, sample);
  const float balance = weights_.balance_at(depth, segs_);
  std::vector<std::pair<float, size_t>> scores;
  for (size_t i = 0; i < count_; ++i) {
    const CandidateBlock& block = blocks_[i / kLanes];
    const float skew =
        float(block.front[i % kLanes] - block.back[i % kLanes]) / float(std::max(weight, 1));
    scores.emplace_back(float(kSampleStep * block.split[i % kLanes]) + skew * skew * balance -
                            weights_.collinear_bonus * float(candidates_[i].along),
                        i);
  }
  std::ranges::nth_element(scores, scores.begin() + kShortlisted);
  scores.resize(kShortlisted);
  std::ranges::sort(scores, {}, &std::pair<float, size_t>::second);
  count_ = 0;
  for (const auto& [score, i] : scores) {
    const Candidate kept = candidates_[i];
    add(SupportLine(kept.line));
    candidates_[count_ - 1] = kept;
  }
}

void PartitionRanker::add_axis_cuts(Edges edges) {
  const size_t vertices = std::min(kMostAxisCuts / 2, edges.size() / 4);
  for (size_t i = 0; i < vertices; ++i) {
    const Point from =
        truncated(edges[(2 * i + 1) * edges.size() / (2 * vertices)].a, edge_set_.map.grid_step);
    add(SupportLine({from, {0, 64 * kUnit}}));
    add(SupportLine({from, {64 * kUnit, 0}}));
  }
}

void PartitionRanker::add_pairs(Edges edges, size_t limit, uint64_t seed) {
  corners_.clear();
  const int32_t grid_step = edge_set_.map.grid_step;
  const double steps = kUnit / grid_step;
  for (const Edge& edge : edges) {
    for (Vec end : {edge.a, edge.b}) {
      const Vec at{end.x * steps, end.y * steps};
      if (is_whole(at)) corners_.push_back(Point{int32_t(at.x), int32_t(at.y)} * grid_step);
    }
  }
  const auto join = [&](Point a, Point b) {
    if (a != b && fits_16_bits(b - a)) add(SupportLine({a, b - a}));
  };
  // Most corners are listed twice, so below this size all distinct pairs roughly fit within the
  // limit.
  if (corners_.size() * corners_.size() <= 12 * limit) {
    std::sort(corners_.begin(), corners_.end());
    corners_.erase(std::unique(corners_.begin(), corners_.end()), corners_.end());
    reserve(corners_.size() * corners_.size() / 2);
    for (size_t i = 0; i < corners_.size(); ++i) {
      for (size_t j = 0; j < i; ++j) join(corners_[i], corners_[j]);
    }
    return;
  }
  reserve(limit);
  for (size_t i = 0; i < limit; ++i) {
    const uint64_t bits = splitmix64(seed + i);
    join(corners_[(bits >> 32) * corners_.size() >> 32],
         corners_[(bits & 0xFFFFFFFF) * corners_.size() >> 32]);
  }
}

void PartitionRanker::tally(size_t first_candidate, std::span<const TallyEdge> edges) {
  const size_t first = first_candidate / kLanes, blocks = (count_ + kLanes - 1) / kLanes - first;
  const auto run = [&](size_t begin, size_t end) {
    (context_.avx2 ? tally_avx2 : tally_portable)(blocks_.data() + first + begin, end - begin,
                                                  edges.data(), edges.size());
  };
  if (blocks * kLanes * edges.size() < 4 * kPairsPerTask) return run(0, blocks);
  context_.pool.for_ranges(blocks, kPairsPerTask / (kLanes * edges.size()) + 1, run);
}

PartitionRanker::Ranking PartitionRanker::pick(int depth, std::span<Line> best,
                                               bool may_be_lopsided) const {
  const float balance = weights_.balance_at(depth, segs_);
  const float per_weight = 1 / float(weight_);
  float scores[kMostRanked];
  Ranking ranking;
  size_t& found = ranking.found;
  for (size_t i = 0; i < count_; ++i) {
    const Candidate& candidate = candidates_[i];
    const CandidateBlock& block = blocks_[i / kLanes];
    const int32_t front = block.front[i % kLanes], back = block.back[i % kLanes];
    if (((front > 0) | (back > 0) << 1 | candidate.faces) != kBothSides) continue;
    const float skew = float(front - back) * per_weight;
    const float score = float(block.split[i % kLanes]) + skew * skew * balance -
                        (candidate.along ? weights_.collinear_bonus * float(candidate.along)
                                         : -weights_.off_linedef_penalty);
    if (!may_be_lopsided && std::abs(skew) > kLopsided) continue;
    if (found == best.size() && score >= scores[found - 1]) continue;
    // Many lines through vertex pairs divide the edges identically and get equal scores; one of
    // them is enough.
    if (!candidate.along && std::find(scores, scores + found, score) != scores + found) continue;
    size_t at = found < best.size() ? found++ : found - 1;
    for (; at > 0 && score < scores[at - 1]; --at) {
      scores[at] = scores[at - 1];
      best[at] = best[at - 1];
    }
    scores[at] = score;
    best[at] = candidate.line;
    if (at > 0) continue;
    ranking.skew = std::abs(skew);
    ranking.split_cost = block.split[i % kLanes];
  }
  return ranking;
}

PartitionRanker::Ranking PartitionRanker::pick_axis_cut(Edges edges, int depth,
                                                        std::span<Line> best) {
  const size_t supports = count_;
  add_axis_cuts(edges);
  tally(supports);
  const Ranking ranking = pick(depth, best, false);
  count_ = supports;
  return ranking;
}

PartitionRanker::Ranking PartitionRanker::choose(Edges edges, int depth, std::span<Line> best,
                                                 size_t pairs, uint64_t seed) {
  // A sample may hold no partition although the whole set does.
  for (size_t limit = weights_.candidates;; limit = edges.size()) {
    gather(edges, limit);
    if (limit < edges.size() && edges.size() >= kEdgesForShortlist && count_ >= 2 * kShortlisted)
      shortlist(depth);
    tally(0);
    const Ranking ranking = pick(depth, best, true);
    const size_t supports = count_;
    if (ranking.skew > kLopsided && edges.size() >= kEdgesForAxisCuts) add_axis_cuts(edges);
    // Vertex pairs are skipped if only one partition is wanted and a linedef already splits
    // nothing.
    if (pairs && ranking.found && (ranking.split_cost || best.size() > 1))
      add_pairs(edges, pairs, seed);
    if (count_ > supports) {
      tally(supports);
      if (edges.size() > kLopsidedEdgesPerLevel * size_t(weights_.soft_depth_limit)) {
        if (const Ranking balanced = pick(depth, best, false); balanced.found) return balanced;
      }
      return pick(depth, best, true);
    }
    if (ranking.found) return ranking;
    if (edges.size() > kLargestLeaf) {
      if (const Ranking halving = pick_axis_cut(edges, depth, best); halving.found) return halving;
    }
    if (limit >= edges.size()) break;
  }
  // The tally misses a concavity shallower than its margin, so the candidates are checked exactly.
  for (size_t i = 0; i < count_; ++i) {
    context_.pool.throw_if_closed();
    if (!separates(edges, candidates_[i].line, edge_set_.map)) continue;
    const Line concave = candidates_[i].line;
    if (edges.size() >= kEdgesForAxisCuts) {  // there may be many, as along a fractional curve
      if (const Ranking halving = pick_axis_cut(edges, depth, best); halving.found) return halving;
    }
    best[0] = concave;
    return {.found = 1};
  }
  return {};
}

size_t PartitionRanker::rank(Edges edges, int depth, std::span<Line> best, size_t pairs,
                             uint64_t seed) {
  const Ranking ranking = choose(edges, depth, best, pairs, seed);
  if (ranking.split_cost < kPreciousSplits) return ranking.found;
  // If every partition would cut a polyobject, one of its guards becomes the partition, even though
  // that may leave a subsector without a wall.
  const std::optional<Line> guard = guard_partition(edges, edge_set_.map);
  if (!guard) return ranking.found;
  best[0] = *guard;
  return 1;
}

}  // namespace bspforge
