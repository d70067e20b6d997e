// What the views from each block of a grid gave. Blocks can be swept again after an edit, and a
// copy shares those that are not.
#pragma once

#include <memory>

#include "base/context.hpp"
#include "render_limits/block.hpp"

namespace bspforge::render_limits {

class Blocks {
 public:
  // With `detailed`, each Block has its `near_limit` and `met`.
  Blocks(const Grid& grid, const Counts& limits, bool detailed);

  const Grid& grid() const { return grid_; }
  const Counts& limits() const { return limits_; }
  bool is_detailed() const { return detailed_; }
  size_t size() const { return blocks_.size(); }
  const Block& operator[](size_t number) const { return *blocks_[number]; }
  size_t block_of(size_t cell) const;

  // The numbers are in rising order. The first call must have them all.
  void sweep(const Surfaces& surfaces, const RenderTree& render_tree,
             std::span<const size_t> numbers, const Context& context);

  // The kThorough peaks of all cells.
  std::vector<Sample> peaks(Resource resource) const;

 private:
  // Peaks are first chosen in each strip of so many blocks, and then among those.
  static constexpr size_t kStrip = 16;
  using StripPeaks = std::array<std::vector<Sample>, kResources>;

  StripPeaks peaks_in(size_t strip) const;

  Grid grid_;
  Counts limits_;
  bool detailed_;
  size_t across_;
  std::vector<std::shared_ptr<const Block>> blocks_;
  std::vector<std::shared_ptr<const StripPeaks>> strips_;
};

}  // namespace bspforge::render_limits
