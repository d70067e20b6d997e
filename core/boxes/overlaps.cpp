#include "boxes/overlaps.hpp"

#include <algorithm>

#include "boxes/index.hpp"

namespace bspforge::boxes {

std::vector<std::array<int32_t, 2>> overlapping_pairs(std::span<const Box> first,
                                                      std::span<const Box> second, size_t most) {
  constexpr size_t kMostPairs = 20'000'000;
  WorkBudget work_budget;
  const Index index(second, work_budget);
  std::vector<std::array<int32_t, 2>> pairs;
  for (size_t i = 0; i < first.size(); ++i) {
    std::vector<int32_t> found = index.overlapping(first[i], most);
    std::sort(found.begin(), found.end());
    for (const int32_t other : found) pairs.push_back({static_cast<int32_t>(i), other});
    if (pairs.size() > kMostPairs) WorkBudget::give_up();
  }
  return pairs;
}

}  // namespace bspforge::boxes
