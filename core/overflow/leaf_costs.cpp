#include "overflow/leaf_costs.hpp"

#include <bit>
#include <utility>

#include "base/splitmix.hpp"

namespace bspforge::overflow {

using namespace render_limits;

LeafCosts::LeafCosts(const Surfaces& surfaces, const Tree& tree, const RenderTree& render_tree,
                     std::span<const Sample> samples, const OverflowScore& score, uint64_t seed,
                     Pool& pool)
    : costs_(surfaces.sidedefs.size()) {
  std::vector<std::vector<Renderer::Trace>> traces(samples.size());
  pool.for_ranges(samples.size(), kViewsPerTask, [&](size_t begin, size_t end) {
    pool.throw_if_closed();
    Renderer renderer(surfaces);
    for (size_t i = begin; i < end; ++i) renderer.count(render_tree, samples[i].view, &traces[i]);
  });

  std::vector<Weights> weights;
  double total = 0, planes = 0;
  for (const Sample& sample : samples) {
    weights.push_back(score.slope(sample.counts));
    planes += weights.back()[kVisplanes];
    for (Resource r : {kVisplanes, kDrawsegs})
      total += double(weights.back()[r]) * sample.counts[r];
  }
  if (total <= 0) return;
  constexpr size_t kDraws = 32 * kWords;
  clash_cost_ = int64_t(kTotal / total * planes / kDraws);

  std::vector<size_t> last_seen(costs_.size(), samples.size());
  double passed = double(splitmix64(seed) % 1024) / 1024;
  for (size_t i = 0; i < samples.size(); ++i) {
    const size_t first = size_t(passed);
    if (planes > 0) passed += weights[i][kVisplanes] / planes * kDraws;
    for (const auto& [seg, clashes] : traces[i]) {
      const Side side = 2 * tree.segs[seg].linedef + tree.segs[seg].back;
      SideCost& cost = costs_[side];
      if (std::exchange(last_seen[side], i) != i)
        cost.seg += int64_t(kTotal / total * weights[i][kDrawsegs]);
      for (size_t draw = first; clashes && draw < std::min(size_t(passed), kDraws); ++draw) {
        const uint32_t word = uint32_t(draw / 32);
        if (cost.clashes.empty() || cost.clashes.back().first != word)
          cost.clashes.emplace_back(word, 0);
        cost.clashes.back().second |= uint64_t{clashes} << 2 * (draw % 32);
      }
    }
  }
}

int64_t LeafCosts::of_leaf(Edges edges) const {
  std::array<uint64_t, kWords> met{};
  int64_t segs = 0, clashes = 0;
  for (const Edge& edge : edges) {
    for_each_seg(edge, [&](Side side, Vec, Vec) {
      segs += costs_[side].seg;
      for (const auto& [word, bits] : costs_[side].clashes) {
        clashes += std::popcount(bits & ~met[word]);
        met[word] |= bits;
      }
    });
  }
  return segs + clashes * clash_cost_;
}

}  // namespace bspforge::overflow
