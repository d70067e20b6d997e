#include "relief/tariff.hpp"

#include <bit>
#include <utility>

#include "base/scramble.hpp"

namespace bspforge::relief {

using namespace views;

Tariff::Tariff(const Surfaces& surfaces, const Tree& tree, const Scene& scene,
               std::span<const Sample> samples, const Strain& strain, uint64_t seed, Pool& pool)
    : prices_(surfaces.faces.size()) {
  std::vector<std::vector<Renderer::Trace>> traces(samples.size());
  pool.for_ranges(samples.size(), 64, [&](size_t begin, size_t end) {
    pool.throw_if_closed();
    Renderer renderer(surfaces);
    for (size_t i = begin; i < end; ++i) renderer.count(scene, samples[i].view, &traces[i]);
  });

  std::vector<Weights> weights;
  double total = 0, planes = 0;
  for (const Sample& sample : samples) {
    weights.push_back(strain.slope(sample.counts));
    planes += weights.back()[kVisplanes];
    for (Resource r : {kVisplanes, kDrawsegs})
      total += double(weights.back()[r]) * sample.counts[r];
  }
  if (total <= 0) return;
  constexpr size_t kDraws = 32 * kWords;
  clash_ = int64_t(kTotal / total * planes / kDraws);

  std::vector<size_t> last_seen(prices_.size(), samples.size());
  double passed = double(scramble(seed) % 1024) / 1024;
  for (size_t i = 0; i < samples.size(); ++i) {
    const size_t first = size_t(passed);
    if (planes > 0) passed += weights[i][kVisplanes] / planes * kDraws;
    for (const auto& [seg, clashes] : traces[i]) {
      const Side side = 2 * tree.segs[seg].linedef + tree.segs[seg].back;
      Price& price = prices_[side];
      if (std::exchange(last_seen[side], i) != i)
        price.seg += int64_t(kTotal / total * weights[i][kDrawsegs]);
      for (size_t draw = first; clashes && draw < std::min(size_t(passed), kDraws); ++draw) {
        const uint32_t word = uint32_t(draw / 32);
        if (price.clashes.empty() || price.clashes.back().first != word)
          price.clashes.emplace_back(word, 0);
        price.clashes.back().second |= uint64_t{clashes} << 2 * (draw % 32);
      }
    }
  }
}

int64_t Tariff::of_leaf(Edges edges) const {
  std::array<uint64_t, kWords> met{};
  int64_t segs = 0, clashes = 0;
  for (const Edge& edge : edges) {
    for_each_seg(edge, [&](Side side, Vec, Vec) {
      segs += prices_[side].seg;
      for (const auto& [word, bits] : prices_[side].clashes) {
        clashes += std::popcount(bits & ~met[word]);
        met[word] |= bits;
      }
    });
  }
  return segs + clashes * clash_;
}

}  // namespace bspforge::relief
