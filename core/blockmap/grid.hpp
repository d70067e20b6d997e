// The lines in each block, for one origin.
#pragma once

#include <numeric>
#include <span>
#include <vector>

#include "blockmap/raster.hpp"

namespace bspforge {

// Indices of lines, ascending.
using List = std::span<const int32_t>;

class Grid {
 public:
  Grid(std::span<const Line> lines, Point origin, Point size) : ends_(size_t(size.x) * size.y + 1) {
    const auto for_each_entry = [&](auto visit) {
      for (size_t i = 0; i < lines.size(); ++i) {
        for_each_column(lines[i], origin, [&](int32_t x, int32_t low, int32_t high) {
          for (int32_t y = low >> kBlockShift; y <= high >> kBlockShift; ++y) {
            visit(size_t(y) * size.x + x, int32_t(i));
          }
        });
      }
    };
    for_each_entry([&](size_t block, int32_t) { ++ends_[block + 1]; });
    std::partial_sum(ends_.begin(), ends_.end(), ends_.begin());
    entries_.resize(ends_.back());
    ends_.pop_back();
    for_each_entry([&](size_t block, int32_t line) { entries_[ends_[block]++] = line; });
  }

  size_t size() const { return ends_.size(); }
  List operator[](size_t block) const {
    return {entries_.data() + (block ? ends_[block - 1] : 0), entries_.data() + ends_[block]};
  }

 private:
  std::vector<size_t> ends_;
  std::vector<int32_t> entries_;
};

}  // namespace bspforge
