#include "blockmap/sharing.hpp"

#include <string_view>
#include <unordered_map>

namespace bspforge {

Owners share_nothing(const Grid& grid) {
  Owners owners(grid.size());
  std::iota(owners.begin(), owners.end(), 0);
  return owners;
}

Owners share_equal(const Grid& grid) {
  Owners owners(grid.size());
  std::unordered_map<std::string_view, size_t> first;
  for (size_t block = 0; block < grid.size(); ++block) {
    const std::string_view key(reinterpret_cast<const char*>(grid[block].data()),
                               grid[block].size_bytes());
    owners[block] = first.try_emplace(key, block).first->second;
  }
  return owners;
}

Owners share_subsets(const Grid& grid, size_t line_count) {
  Owners owners = share_equal(grid);
  std::vector<size_t> distinct;
  for (size_t block = 0; block < grid.size(); ++block) {
    if (owners[block] == block) distinct.push_back(block);
  }
  std::ranges::stable_sort(distinct, std::greater(),
                           [&](size_t block) { return grid[block].size(); });

  std::vector<size_t> stored;                            // longest first
  std::vector<std::vector<size_t>> holders(line_count);  // for each line, the stored lists with it
  for (size_t block : distinct) {
    const List list = grid[block];
    const std::vector<size_t>* rarest = &stored;
    for (int32_t line : list) {
      if (holders[line].size() < rarest->size()) rarest = &holders[line];
    }
    const auto host = std::find_if(rarest->rbegin(), rarest->rend(), [&](size_t other) {
      return std::ranges::includes(grid[other], list);
    });
    if (host != rarest->rend()) {
      owners[block] = *host;
      continue;
    }
    stored.push_back(block);
    for (int32_t line : list) holders[line].push_back(block);
  }
  for (size_t& owner : owners) owner = owners[owner];
  return owners;
}

}  // namespace bspforge
