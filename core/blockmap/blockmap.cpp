#include "blockmap/blockmap.hpp"

#include <numeric>
#include <string_view>
#include <unordered_map>

#include "blockmap/origin.hpp"
#include "blockmap/raster.hpp"

namespace bspforge {
namespace {

constexpr int32_t kEndOfList = -1;

// A hundred times what vanilla can address.
constexpr int64_t kMostEntries = 4'000'000;

using List = std::span<const int32_t>;

// Each block's linedefs, in ascending order.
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
    for_each_entry([&](size_t block, int32_t linedef) { entries_[ends_[block]++] = linedef; });
  }

  size_t size() const { return ends_.size(); }
  List operator[](size_t block) const {
    return {entries_.data() + (block ? ends_[block - 1] : 0), entries_.data() + ends_[block]};
  }

 private:
  std::vector<size_t> ends_;
  std::vector<int32_t> entries_;
};

// The first shift adds no column; so do the others where that leaves enough to choose from.
std::vector<int32_t> west_shifts(int32_t width, int32_t tries) {
  const int32_t free = kBlockSize - width % kBlockSize;
  const int32_t range = free >= 2 * tries ? free : kBlockSize;
  std::vector<int32_t> shifts;
  for (int32_t i = 0; i < tries; ++i) shifts.push_back(i * range / tries);
  return shifts;
}

void append_lists(const Grid& grid, std::vector<int32_t>& words) {
  const size_t table = words.size();
  words.resize(table + grid.size());
  std::unordered_map<std::string_view, int32_t> offsets;
  const auto offset_of = [&](List list) {
    const std::string_view key(reinterpret_cast<const char*>(list.data()), list.size_bytes());
    const auto [entry, added] = offsets.try_emplace(key, int32_t(words.size()));
    if (added) {
      words.push_back(0);  // Boom and its heirs skip the first entry unseen
      words.insert(words.end(), list.begin(), list.end());
      words.push_back(kEndOfList);
    }
    return entry->second;
  };
  // Only a list's start must be within reach of an offset, so the longest goes last.
  List longest;
  for (size_t block = 0; block < grid.size(); ++block) {
    if (grid[block].size() > longest.size()) longest = grid[block];
  }
  for (bool last : {false, true}) {
    for (size_t block = 0; block < grid.size(); ++block) {
      if (std::ranges::equal(grid[block], longest) != last) continue;
      const int32_t offset = offset_of(grid[block]);
      words[table + block] = offset;
    }
  }
}

}  // namespace

std::vector<int32_t> build_blockmap(const Map& map, int32_t west_tries, const Context& context) {
  std::vector<Line> lines;
  Box bounds;
  int64_t entries = 0;
  for (const Linedef& linedef : map.linedefs) {
    lines.push_back(linedef.line);
    bounds.add(box_of(linedef.line));
    entries += 1 + (std::abs(linedef.line.delta.x) + std::abs(linedef.line.delta.y)) / kBlockSize;
  }
  if (entries > kMostEntries) throw Unbuildable("its lines cross too many blocks for a blockmap");

  const std::vector<int32_t> shifts = west_shifts(bounds.high.x - bounds.low.x, west_tries);
  const Point origin = bounds.low - best_shift(lines, bounds, shifts, context);
  const Point extent = bounds.high - origin;
  const Point size{(extent.x >> kBlockShift) + 1, (extent.y >> kBlockShift) + 1};
  std::vector<int32_t> words{origin.x, origin.y, size.x, size.y};
  append_lists(Grid(lines, origin, size), words);
  return words;
}

}  // namespace bspforge
