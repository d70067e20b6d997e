#include "nodes/chooser.hpp"

#include "base/scramble.hpp"

namespace bspforge {
namespace {

// Above the error of float arithmetic at the edge of the coordinate range, so what the tally finds
// on a side is there.
constexpr float kMargin = 1.0f / 64;

constexpr size_t kPairsPerTask = 1 << 16;

// No linedef halves a round room or a spiral. Where the best one is this lopsided, level and
// upright cuts through some of the vertices compete too.
constexpr float kLopsided = 0.6f;
constexpr size_t kEdgesForAxisCuts = 32, kMostAxisCuts = 64;

// Peeling a large spiral only puts off the cuts that it needs, and each peel costs a pass over all
// of it. So past this many edges for each level that Taste::deep allows, a partition must take a
// fair bite.
constexpr size_t kPeelableEdgesPerLevel = 40;

// To show that edges are convex takes the square of their number.
constexpr size_t kLargestLeaf = 1000;

}  // namespace

void Chooser::add(const Carrier& carrier) {
  CandidateBlock& block = blocks_[count_ / kLanes];
  const size_t lane = count_ % kLanes;
  block.nx[lane] = carrier.nx;
  block.ny[lane] = carrier.ny;
  block.low[lane] = carrier.offset - kMargin;
  block.high[lane] = carrier.offset + kMargin;
  candidates_[count_++] = {carrier.line, 0, 0};
}

void Chooser::reserve(size_t more) {
  if (candidates_.size() >= count_ + more) return;
  candidates_.resize(count_ + more);
  blocks_.resize(candidates_.size() / kLanes + 1);
}

void Chooser::gather(Edges edges, size_t limit) {
  if (edges_.size() < edges.size()) edges_.resize(edges.size());
  edge_count_ = edges.size();
  count_ = 0;
  reserve(std::min(limit, edges.size()) + kMostAxisCuts);
  TallyEdge* out = edges_.data();
  const bool by_traffic = taste_.level > 0;
  int32_t total = 0, total_weight = 0, carrier = kNone;
  size_t credit = 0;
  for (const Edge& edge : edges) {
    const int32_t segs = count_sides(edge.sides);
    const int32_t weight = by_traffic ? traffic(edge) : segs;
    *out++ = {float(edge.a.x), float(edge.a.y), float(edge.b.x),
              float(edge.b.y), weight,          segs + kPreciousSplits * int32_t(edge.precious)};
    total += segs;
    total_weight += weight;
    if (edge.settled || !segs) continue;
    if (int32_t(edge.carrier) != carrier) {
      // Every so many edges offer their carrier, so one that carries many is likely to be tried.
      credit += std::min(limit, edges.size());
      if (credit < edges.size()) continue;
      credit -= edges.size();
      carrier = edge.carrier;
      add(soup_.carriers[carrier]);
    }
    candidates_[count_ - 1].along += segs;
    candidates_[count_ - 1].faces |= edge.sides;
  }
  segs_ = total;
  weight_ = total_weight;
}

void Chooser::add_axis_cuts(Edges edges) {
  const size_t vertices = std::min(kMostAxisCuts / 2, edges.size() / 4);
  for (size_t i = 0; i < vertices; ++i) {
    const Point from =
        truncated(edges[(2 * i + 1) * edges.size() / (2 * vertices)].a, soup_.map.grain);
    add(Carrier({from, {0, 64 * kUnit}}));
    add(Carrier({from, {64 * kUnit, 0}}));
  }
}

void Chooser::add_pairs(Edges edges, size_t limit, uint64_t seed) {
  corners_.clear();
  const int32_t grain = soup_.map.grain;
  const double steps = kUnit / grain;
  for (const Edge& edge : edges) {
    for (Vec end : {edge.a, edge.b}) {
      const Vec at{end.x * steps, end.y * steps};
      if (is_whole(at)) corners_.push_back(Point{int32_t(at.x), int32_t(at.y)} * grain);
    }
  }
  const auto join = [&](Point a, Point b) {
    if (a != b && fits_16_bits(b - a)) add(Carrier({a, b - a}));
  };
  // Most corners are there twice, so this is about where all distinct pairs would fit.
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
    const uint64_t bits = scramble(seed + i);
    join(corners_[(bits >> 32) * corners_.size() >> 32],
         corners_[(bits & 0xFFFFFFFF) * corners_.size() >> 32]);
  }
}

void Chooser::tally(size_t first_candidate) {
  const size_t first = first_candidate / kLanes, blocks = (count_ + kLanes - 1) / kLanes - first;
  const auto run = [&](size_t begin, size_t end) {
    (context_.avx2 ? tally_avx2 : tally_portable)(blocks_.data() + first + begin, end - begin,
                                                  edges_.data(), edge_count_);
  };
  if (blocks * kLanes * edge_count_ < 4 * kPairsPerTask) return run(0, blocks);
  context_.pool.for_ranges(blocks, kPairsPerTask / (kLanes * edge_count_) + 1, run);
}

Chooser::Ranking Chooser::pick(int depth, std::span<Line> best, bool may_peel) const {
  const float urgency = float(1 + std::max(0, depth - taste_.deep));
  const float balance = taste_.balance * urgency * std::sqrt(float(segs_)) +
                        taste_.level * float(segs_) - taste_.peel;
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
                        (candidate.along ? taste_.along * float(candidate.along) : -taste_.detour);
    if (!may_peel && std::abs(skew) > kLopsided) continue;
    if (found == best.size() && score >= scores[found - 1]) continue;
    // Many lines through vertex pairs part the edges alike; one of them is enough.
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

Chooser::Ranking Chooser::pick_axis_cut(Edges edges, int depth, std::span<Line> best) {
  const size_t carriers = count_;
  add_axis_cuts(edges);
  tally(carriers);
  const Ranking ranking = pick(depth, best, false);
  count_ = carriers;
  return ranking;
}

Chooser::Ranking Chooser::choose(Edges edges, int depth, std::span<Line> best, size_t pairs,
                                 uint64_t seed) {
  // A sample may hold no partition although the whole set does.
  for (size_t limit = taste_.candidates;; limit = edges.size()) {
    gather(edges, limit);
    tally(0);
    const Ranking ranking = pick(depth, best, true);
    const size_t carriers = count_;
    if (ranking.skew > kLopsided && edges.size() >= kEdgesForAxisCuts) add_axis_cuts(edges);
    // Where one partition is wanted and a linedef splits nothing, pairs have little to offer.
    if (pairs && ranking.found && (ranking.split_cost || best.size() > 1))
      add_pairs(edges, pairs, seed);
    if (count_ > carriers) {
      tally(carriers);
      if (edges.size() > kPeelableEdgesPerLevel * size_t(taste_.deep)) {
        if (const Ranking bold = pick(depth, best, false); bold.found) return bold;
      }
      return pick(depth, best, true);
    }
    if (ranking.found) return ranking;
    if (edges.size() > kLargestLeaf) {
      if (const Ranking halving = pick_axis_cut(edges, depth, best); halving.found) return halving;
    }
    if (limit >= edges.size()) break;
  }
  // The tally cannot see a dent shallower than its margin.
  for (size_t i = 0; i < count_; ++i) {
    context_.pool.throw_if_closed();
    if (!separates(edges, candidates_[i].line, soup_.map)) continue;
    const Line dent = candidates_[i].line;
    if (edges.size() >= kEdgesForAxisCuts) {  // there may be many, as along a fractional curve
      if (const Ranking halving = pick_axis_cut(edges, depth, best); halving.found) return halving;
    }
    best[0] = dent;
    return {.found = 1};
  }
  return {};
}

size_t Chooser::rank(Edges edges, int depth, std::span<Line> best, size_t pairs, uint64_t seed) {
  const Ranking ranking = choose(edges, depth, best, pairs, seed);
  if (ranking.split_cost < kPreciousSplits) return ranking.found;
  // Where every partition would cut a polyobject, it gets a subsector without a wall.
  const std::optional<Line> fence = fence_for(edges, soup_.map);
  if (!fence) return ranking.found;
  best[0] = *fence;
  return 1;
}

}  // namespace bspforge
