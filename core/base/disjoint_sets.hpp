#pragma once

#include <cstdint>
#include <numeric>
#include <vector>

namespace bspforge {

// Union-find. A set is named by its lowest member.
class DisjointSets {
 public:
  explicit DisjointSets(size_t size) : parent_(size) {
    std::iota(parent_.begin(), parent_.end(), 0);
  }

  int32_t find(int32_t member) {
    while (parent_[member] != member) member = parent_[member] = parent_[parent_[member]];
    return member;
  }

  void join(int32_t a, int32_t b) {
    a = find(a);
    b = find(b);
    parent_[a < b ? b : a] = a < b ? a : b;
  }

 private:
  std::vector<int32_t> parent_;
};

}  // namespace bspforge
