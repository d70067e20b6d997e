#include "blockmap/blockmap.hpp"

#include <optional>

#include "blockmap/sharing.hpp"

namespace bspforge {
namespace {

constexpr int32_t kEndOfList = -1;

constexpr int64_t kVanillaReach = 32'768, kMostEntries = 4'000'000;
constexpr size_t kHeaderWords = 4;

// Other origins and shared tails save less than half.
constexpr int64_t kSqueezable = 2 * kVanillaReach;

// Origins are ranked by their size with equal lists shared. Any other way of storing the lists is
// tried out on this many of the best.
constexpr size_t kFinalists = 128;

struct Colliders {
  std::vector<Line> lines;
  std::vector<int32_t> numbers;
  Box bounds;
  int64_t entries = 0;  // about as many as the lists have
};

Colliders colliders_of(const Map& map) {
  Colliders found;
  for (int32_t i = 0; i < map.linedef_count(); ++i) {
    if (!map.linedefs[i].collides) continue;
    const Line line = in_units(map.linedefs[i].line);
    found.lines.push_back(line);
    found.numbers.push_back(i);
    found.bounds.add(box_of(line));
    found.entries += 1 + (std::abs(line.delta.x) + std::abs(line.delta.y)) / kBlockSize;
  }
  if (std::ssize(found.lines) == map.linedef_count()) return found;
  // Things are found through the grid too, so it covers those among the lines that are left out.
  Box whole;
  for (const Linedef& linedef : map.linedefs) whole.add(box_of(in_units(linedef.line)));
  if (found.lines.empty()) found.bounds = whole;
  for (const Point thing : map.things) {
    const Point at = in_units(thing);
    if (whole.touches({at, at})) found.bounds.add(at);
  }
  return found;
}

struct Layout {
  std::vector<int32_t> words;

  // Where the last list starts.
  int64_t last() const {
    return std::ranges::max(std::span(words).subspan(kHeaderWords, size_t(words[2]) * words[3]));
  }
};

Layout lay_out(const Colliders& colliders, Point shift, const BlockmapRecipe& recipe,
               bool squeezed) {
  const Point origin = colliders.bounds.low - shift, extent = colliders.bounds.high - origin;
  const Point size{(extent.x >> kBlockShift) + 1, (extent.y >> kBlockShift) + 1};
  const Grid grid(colliders.lines, origin, size);
  const Owners owners = recipe.share_subsets ? share_subsets(grid, colliders.lines.size())
                        : recipe.share_equal ? share_equal(grid)
                                             : share_nothing(grid);
  const std::vector<size_t> tails =
      squeezed ? share_tails(grid, owners, colliders.lines.size()) : share_nothing(grid);
  std::vector<bool> is_tail(grid.size());
  for (size_t block = 0; block < grid.size(); ++block) {
    if (tails[block] != block) is_tail[tails[block]] = true;
  }

  std::vector<int32_t> words(kHeaderWords + grid.size());
  std::ranges::copy(std::array{origin.x, origin.y, size.x, size.y}, words.begin());
  int32_t first_end = kNone;
  // A tail's leading zero stands inside the longer list, where it names line 0 once more.
  const auto append = [&](size_t block) {
    for (bool more = true; more; block = tails[block]) {
      more = tails[block] != block;
      words[kHeaderWords + block] = int32_t(words.size());
      if (recipe.zero_first) words.push_back(0);
      for (int32_t line : grid[block]) {
        if (more && std::ranges::binary_search(grid[tails[block]], line)) continue;
        words.push_back(colliders.numbers[line]);
      }
    }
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
    if (owners[block] != block || block == longest || is_tail[block]) continue;
    if (borrow && grid[block].empty()) {
      empty = block;
    } else {
      append(block);
    }
  }
  append(longest);
  if (empty) words[kHeaderWords + *empty] = first_end;
  for (size_t block = 0; block < grid.size(); ++block)
    words[kHeaderWords + block] = words[kHeaderWords + owners[block]];
  return {std::move(words)};
}

Layout smallest(const Colliders& colliders, const Shifts& candidates, const BlockmapRecipe& recipe,
                bool squeezed, const Context& context) {
  const bool ranked_exactly = recipe.share_equal && !recipe.share_subsets && !squeezed;
  const std::vector<Point> shifts = best_shifts(colliders.lines, colliders.bounds, candidates,
                                                1 + recipe.zero_first + recipe.zero_last,
                                                ranked_exactly ? 1 : kFinalists, context);
  std::vector<size_t> sizes(shifts.size());
  if (shifts.size() > 1) {
    context.pool.for_each(shifts.size(), [&](size_t i) {
      context.pool.throw_if_closed();
      sizes[i] = lay_out(colliders, shifts[i], recipe, squeezed).words.size();
    });
  }
  return lay_out(colliders, shifts[std::ranges::min_element(sizes) - sizes.begin()], recipe,
                 squeezed);
}

}  // namespace

std::vector<int32_t> build_blockmap(const Map& map, const BlockmapRecipe& recipe,
                                    const Context& context) {
  const Colliders colliders = colliders_of(map);
  const Point extent = colliders.bounds.high - colliders.bounds.low;
  const int64_t blocks = int64_t{extent.x / kBlockSize + 1} * (extent.y / kBlockSize + 1);
  if (blocks > recipe.reach || colliders.entries > kMostEntries) return {};

  // Where no origin can bring it into 16 bits, a few words more or less do not matter.
  const bool hopeless = blocks + std::ssize(colliders.lines) > 2 * kVanillaReach;
  const Shifts first{{recipe.shifts.west[0]}, {recipe.shifts.south[0]}};
  Layout layout = smallest(colliders, hopeless ? first : recipe.shifts, recipe, false, context);
  if (layout.last() >= kVanillaReach && layout.last() < kSqueezable && blocks < kVanillaReach &&
      recipe.share_equal) {
    Layout squeezed = smallest(colliders, recipe.squeeze, recipe, true, context);
    if (squeezed.last() < kVanillaReach) layout = std::move(squeezed);
  }
  if (layout.last() >= recipe.reach) layout.words.clear();
  return std::move(layout.words);
}

}  // namespace bspforge
