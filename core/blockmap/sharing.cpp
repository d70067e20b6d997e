#include "blockmap/sharing.hpp"

#include <bit>
#include <optional>

#include "base/splitmix.hpp"

namespace bspforge {
namespace {

// The blocks that own a list.
std::vector<size_t> longest_first(const Grid& grid, const Owners& owners) {
  std::vector<size_t> blocks;
  for (size_t block = 0; block < grid.size(); ++block) {
    if (owners[block] == block) blocks.push_back(block);
  }
  std::ranges::stable_sort(blocks, std::greater(),
                           [&](size_t block) { return grid[block].size(); });
  return blocks;
}

// Finds a list that contains given lines. Lists must be added longest first.
class ListIndex {
 public:
  ListIndex(const Grid& grid, size_t line_count) : grid_(grid), holders_(line_count) {}

  void add(size_t block) {
    all_.push_back(block);
    for (int32_t line : grid_[block]) holders_[line].push_back(block);
  }

  // The shortest added list that passes `suits` and contains every line of `list`.
  template <typename Suits>
  std::optional<size_t> find(List list, Suits suits) const {
    const std::vector<size_t>* rarest = &all_;
    for (int32_t line : list) {
      if (holders_[line].size() < rarest->size()) rarest = &holders_[line];
    }
    const auto host = std::find_if(rarest->rbegin(), rarest->rend(), [&](size_t other) {
      return suits(other) && std::ranges::includes(grid_[other], list);
    });
    return host == rarest->rend() ? std::nullopt : std::optional(*host);
  }

 private:
  const Grid& grid_;
  std::vector<size_t> all_;
  std::vector<std::vector<size_t>> holders_;  // for each line, the lists with it
};

}  // namespace

Owners share_nothing(const Grid& grid) {
  Owners owners(grid.size());
  std::iota(owners.begin(), owners.end(), 0);
  return owners;
}

Owners share_equal(const Grid& grid) {
  Owners owners(grid.size());
  constexpr size_t kFree = ~size_t{0};
  std::vector<size_t> firsts(std::bit_ceil(2 * grid.size()), kFree);  // a hash table of blocks
  for (size_t block = 0; block < grid.size(); ++block) {
    uint64_t at = 0;
    for (int32_t line : grid[block]) at += splitmix64(line);
    while (firsts[at &= firsts.size() - 1] != kFree &&
           !std::ranges::equal(grid[firsts[at]], grid[block]))
      ++at;
    if (firsts[at] == kFree) firsts[at] = block;
    owners[block] = firsts[at];
  }
  return owners;
}

Owners share_subsets(const Grid& grid, size_t line_count) {
  Owners owners = share_equal(grid);
  ListIndex index(grid, line_count);
  for (size_t block : longest_first(grid, owners)) {
    if (const auto host = index.find(grid[block], [](size_t) { return true; })) {
      owners[block] = *host;
    } else {
      index.add(block);
    }
  }
  for (size_t& owner : owners) owner = owners[owner];
  return owners;
}

std::vector<size_t> share_tails(const Grid& grid, const Owners& owners, size_t line_count) {
  std::vector<size_t> tails = share_nothing(grid);
  ListIndex index(grid, line_count);
  for (size_t block : longest_first(grid, owners)) {
    const auto is_free = [&](size_t host) { return tails[host] == host; };
    if (const auto host = index.find(grid[block], is_free)) tails[*host] = block;
    index.add(block);
  }
  return tails;
}

}  // namespace bspforge
