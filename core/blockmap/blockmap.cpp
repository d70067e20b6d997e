#include "blockmap/blockmap.hpp"

#include <optional>

#include "blockmap/sharing.hpp"

namespace bspforge {
namespace {

constexpr int32_t kEndOfList = -1;

// A hundred times what vanilla can address.
constexpr int64_t kMostEntries = 4'000'000;

// Origins are ranked by their size with equal lists shared. Any other way of storing the lists is
// tried out on this many of the best.
constexpr size_t kFinalists = 128;

struct Colliders {
  std::vector<Line> lines;
  std::vector<int32_t> numbers;
  Box bounds;
};

Colliders colliders_of(const Map& map) {
  Colliders found;
  int64_t entries = 0;
  for (int32_t i = 0; i < map.linedef_count(); ++i) {
    if (!map.linedefs[i].collides) continue;
    const Line& line = map.linedefs[i].line;
    found.lines.push_back(line);
    found.numbers.push_back(i);
    found.bounds.add(box_of(line));
    entries += 1 + (std::abs(line.delta.x) + std::abs(line.delta.y)) / kBlockSize;
  }
  if (entries > kMostEntries) throw Unbuildable("its lines cross too many blocks for a blockmap");
  if (found.lines.empty()) {  // things are found through the grid too
    for (const Linedef& linedef : map.linedefs) found.bounds.add(box_of(linedef.line));
  }
  return found;
}

std::vector<int32_t> lay_out(const Colliders& colliders, Point shift,
                             const BlockmapRecipe& recipe) {
  const Point origin = colliders.bounds.low - shift, extent = colliders.bounds.high - origin;
  const Point size{(extent.x >> kBlockShift) + 1, (extent.y >> kBlockShift) + 1};
  const Grid grid(colliders.lines, origin, size);
  const Owners owners = recipe.share_subsets ? share_subsets(grid, colliders.lines.size())
                        : recipe.share_equal ? share_equal(grid)
                                             : share_nothing(grid);

  const std::array header{origin.x, origin.y, size.x, size.y};
  const size_t table = header.size();
  std::vector<int32_t> words(table + grid.size());
  std::ranges::copy(header, words.begin());
  int32_t first_end = kNone;
  const auto append = [&](size_t block) {
    words[table + block] = int32_t(words.size());
    if (recipe.zero_first) words.push_back(0);
    for (int32_t line : grid[block]) words.push_back(colliders.numbers[line]);
    if (first_end == kNone) first_end = int32_t(words.size());
    if (recipe.zero_last) words.push_back(0);
    words.push_back(kEndOfList);
  };
  // Only a list's start must be within reach of an offset, so the longest goes last.
  const size_t longest =
      *std::ranges::max_element(owners, {}, [&](size_t b) { return grid[b].size(); });
  // Without a leading zero, the empty list is the end of any other.
  const bool borrow = recipe.share_equal && !recipe.zero_first;
  std::optional<size_t> empty;
  for (size_t block = 0; block < grid.size(); ++block) {
    if (owners[block] != block || block == longest) continue;
    if (borrow && grid[block].empty()) {
      empty = block;
    } else {
      append(block);
    }
  }
  append(longest);
  if (empty) words[table + *empty] = first_end;
  for (size_t block = 0; block < grid.size(); ++block)
    words[table + block] = words[table + owners[block]];
  return words;
}

}  // namespace

std::vector<int32_t> build_blockmap(const Map& map, const BlockmapRecipe& recipe,
                                    const Context& context) {
  const Colliders colliders = colliders_of(map);
  const bool ranked_exactly = recipe.share_equal && !recipe.share_subsets;
  const std::vector<Point> shifts = best_shifts(colliders.lines, colliders.bounds, recipe.shifts,
                                                1 + recipe.zero_first + recipe.zero_last,
                                                ranked_exactly ? 1 : kFinalists, context);
  std::vector<size_t> sizes(shifts.size());
  if (shifts.size() > 1) {
    context.pool.for_each(
        shifts.size(), [&](size_t i) { sizes[i] = lay_out(colliders, shifts[i], recipe).size(); });
  }
  return lay_out(colliders, shifts[std::ranges::min_element(sizes) - sizes.begin()], recipe);
}

}  // namespace bspforge
