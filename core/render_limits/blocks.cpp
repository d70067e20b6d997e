#include "render_limits/blocks.hpp"

#include "render_limits/peaks.hpp"

namespace bspforge::render_limits {
namespace {

constexpr int32_t kSide = BlockSweeper::kSide;

size_t blocks_along(int32_t cells) { return size_t(cells + kSide - 1) / kSide; }

}  // namespace

Blocks::Blocks(const Grid& grid, const Counts& limits, bool detailed)
    : grid_(grid),
      limits_(limits),
      detailed_(detailed),
      across_(blocks_along(grid.columns)),
      blocks_(across_ * blocks_along(grid.rows)),
      strips_((blocks_.size() + kStrip - 1) / kStrip) {}

size_t Blocks::block_of(size_t cell) const {
  return cell / grid_.columns / kSide * across_ + cell % grid_.columns / kSide;
}

void Blocks::sweep(const Surfaces& surfaces, const RenderTree& render_tree,
                   std::span<const size_t> numbers, const Context& context) {
  context.progress.expect(numbers.size());
  const size_t grain = std::min(numbers.size() / 64 + 1, kStrip);
  context.pool.for_ranges(numbers.size(), grain, [&](size_t begin, size_t end) {
    BlockSweeper sweeper(surfaces, render_tree, grid_, limits_, detailed_, context.pool);
    for (size_t number : numbers.subspan(begin, end - begin)) {
      blocks_[number] = std::make_shared<Block>(
          sweeper.sweep(int32_t(number % across_) * kSide, int32_t(number / across_) * kSide));
    }
    context.progress.advance(end - begin);
  });
  std::vector<size_t> strips;
  for (size_t number : numbers) {
    if (strips.empty() || strips.back() != number / kStrip) strips.push_back(number / kStrip);
  }
  context.pool.for_each(strips.size(), [&](size_t i) {
    strips_[strips[i]] = std::make_shared<StripPeaks>(peaks_in(strips[i]));
  });
}

Blocks::StripPeaks Blocks::peaks_in(size_t strip) const {
  StripPeaks peaks;
  for (int r = 0; r < kResources; ++r) {
    for (size_t i = strip * kStrip; i < std::min((strip + 1) * kStrip, size()); ++i) {
      for (const CellPeaks& cell : blocks_[i]->cells) peaks[r].push_back(cell.samples[r]);
    }
    peaks[r] = peaks_of(std::move(peaks[r]), Resource(r), kThorough);
  }
  return peaks;
}

std::vector<Sample> Blocks::peaks(Resource resource) const {
  std::vector<Sample> all;
  for (const auto& strip : strips_)
    all.insert(all.end(), (*strip)[resource].begin(), (*strip)[resource].end());
  return peaks_of(std::move(all), resource, kThorough);
}

}  // namespace bspforge::render_limits
