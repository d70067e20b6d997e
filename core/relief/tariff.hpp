// What a subsector adds to the strain, told from its sides alone.
#pragma once

#include "relief/strain.hpp"

namespace bspforge::relief {

// A seg costs a drawseg in each view that sees it. A subsector costs a visplane in each view in
// which any of its segs finds its floor's first visplane in the way, and likewise for its ceiling.
// Neither depends much on the tree, so both are measured under one tree and used to judge others.
class Tariff {
 public:
  // What a whole tree costs: fine enough to round to integers.
  static constexpr double kTotal = 1e12;

  // `scene` is that of `tree`, and the samples' counts are under it.
  Tariff(const views::Surfaces& surfaces, const Tree& tree, const views::Scene& scene,
         std::span<const views::Sample> samples, const Strain& strain, uint64_t seed, Pool& pool);

  int64_t of_leaf(Edges edges) const;

 private:
  // The views are drawn by their weight, so each bit is worth the same. Two stand for one view.
  static constexpr size_t kWords = 128;

  struct Price {
    int64_t seg = 0;
    std::vector<std::pair<uint32_t, uint64_t>> clashes;  // the words that have a bit set
  };

  std::vector<Price> prices_;  // by Side
  int64_t clash_ = 0;
};

}  // namespace bspforge::relief
