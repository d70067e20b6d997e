// A stable sort by an integer key, several times quicker than one that compares.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

namespace bspforge {

// `key` gives an int64_t. Runs of bits in which no two keys differ cost nothing.
template <typename Item, typename Key>
void radix_sort(std::vector<Item>& items, Key key) {
  if (items.empty()) return;
  int64_t lowest = key(items[0]);
  for (const Item& item : items) lowest = std::min<int64_t>(lowest, key(item));
  const auto above_lowest = [&](const Item& item) {
    return uint64_t(key(item)) - uint64_t(lowest);
  };
  uint64_t differing = 0;
  for (const Item& item : items) differing |= above_lowest(item);

  constexpr uint64_t kDigit = (1 << 11) - 1;
  std::vector<Item> sorted(items);
  while (differing) {
    const int shift = std::countr_zero(differing);
    std::array<uint32_t, kDigit + 1> starts{};
    for (const Item& item : items) ++starts[above_lowest(item) >> shift & kDigit];
    uint32_t total = 0;
    for (uint32_t& start : starts) total += std::exchange(start, total);
    for (const Item& item : items) sorted[starts[above_lowest(item) >> shift & kDigit]++] = item;
    items.swap(sorted);
    differing &= ~(kDigit << shift);
  }
}

}  // namespace bspforge
