#include "blockmap/blockmap.hpp"

#include <optional>

#include "blockmap/sharing.hpp"

namespace bspforge {
namespace {

constexpr int32_t kEndOfList = -1;

constexpr int64_t kVanillaOffsetLimit = 32'768, kMostEntries = 4'000'000;
constexpr size_t kHeaderWords = 4;

// Other origins and shared tails save less than half, so they are not tried on a blockmap larger
// than this.
constexpr int64_t kMostForFallback = 2 * kVanillaOffsetLimit;

// Origins are ranked by their size with equal lists shared. Any other way of storing the lists is
// tried out on this many of the best.
constexpr size_t kFinalists = 128;

struct BlockmapLines {
  std::vector<Line> lines;
  std::vector<int32_t> numbers;
  Box bounds;
  int64_t entries = 0;  // an estimate of the total length of all lists
};

BlockmapLines lines_to_list(const Map& map) {
  BlockmapLines found;
  for (int32_t i = 0; i < map.linedef_count(); ++i) {
    if (!map.linedefs[i].collides) continue;
    const Line line = in_units(map.linedefs[i].line);
    found.lines.push_back(line);
    found.numbers.push_back(i);
    found.bounds.add(box_of(line));
    found.entries += 1 + (std::abs(line.delta.x) + std::abs(line.delta.y)) / kBlockSize;
  }
  if (std::ssize(found.lines) == map.linedef_count()) return found;
  // The engine also finds things through the blockmap, so the grid must cover the things that stand
  // among the omitted lines.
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

Layout lay_out(const BlockmapLines& listed, Point shift, const BlockmapSpec& spec,
               bool with_tails) {
  const Point origin = listed.bounds.low - shift, extent = listed.bounds.high - origin;
  const Point size{(extent.x >> kBlockShift) + 1, (extent.y >> kBlockShift) + 1};
  const Grid grid(listed.lines, origin, size);
  const Owners owners = spec.share_subsets ? share_subsets(grid, listed.lines.size())
                        : spec.share_equal ? share_equal(grid)
                                           : share_nothing(grid);
  const std::vector<size_t> tails =
      with_tails ? share_tails(grid, owners, listed.lines.size()) : share_nothing(grid);
  std::vector<bool> is_tail(grid.size());
  for (size_t block = 0; block < grid.size(); ++block) {
    if (tails[block] != block) is_tail[tails[block]] = true;
  }

  std::vector<int32_t> words(kHeaderWords + grid.size());
  std::ranges::copy(std::array{origin.x, origin.y, size.x, size.y}, words.begin());
  int32_t first_end = kNone;
  // A shared tail keeps its leading zero. Inside the longer list that zero reads as linedef 0,
  // which is harmless.
  const auto append = [&](size_t block) {
    for (bool more = true; more; block = tails[block]) {
      more = tails[block] != block;
      words[kHeaderWords + block] = int32_t(words.size());
      if (spec.zero_first) words.push_back(0);
      for (int32_t line : grid[block]) {
        if (more && std::ranges::binary_search(grid[tails[block]], line)) continue;
        words.push_back(listed.numbers[line]);
      }
    }
    if (first_end == kNone) first_end = int32_t(words.size());
    if (spec.zero_last) words.push_back(0);
    words.push_back(kEndOfList);
  };
  // Only a list's start must be within reach of an offset, so the longest goes last.
  const size_t longest =
      *std::ranges::max_element(owners, {}, [&](size_t b) { return grid[b].size(); });
  // Without leading zeros, an empty block can point at the terminator of any other list.
  const bool reuses_terminator = spec.share_equal && !spec.zero_first;
  std::optional<size_t> empty;
  for (size_t block = 0; block < grid.size(); ++block) {
    if (owners[block] != block || block == longest || is_tail[block]) continue;
    if (reuses_terminator && grid[block].empty()) {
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

// A bound on where the last list starts, for any origin and any sharing. Every line is in some list
// before it, unless it is in the last, and a block at one origin lies within four at another.
int64_t earliest_last_list(const BlockmapLines& listed, Point size) {
  const Grid grid(listed.lines, listed.bounds.low, size);
  size_t longest = 0;
  for (size_t block = 0; block < grid.size(); ++block)
    longest = std::max(longest, grid[block].size());
  return std::ssize(grid) + std::ssize(listed.lines) - 4 * int64_t(longest);
}

Layout smallest(const BlockmapLines& listed, Shifts candidates, const BlockmapSpec& spec,
                bool with_tails, const Context& context) {
  const bool ranked_exactly = spec.share_equal && !spec.share_subsets && !with_tails;
  const int32_t overhead = 1 + spec.zero_first + spec.zero_last;
  if (candidates.west.empty())
    candidates.west = {promising_west(listed.lines, listed.bounds, overhead, context.pool)};
  const std::vector<Point> shifts = best_shifts(listed.lines, listed.bounds, candidates, overhead,
                                                ranked_exactly ? 1 : kFinalists, context);
  std::vector<size_t> sizes(shifts.size());
  if (shifts.size() > 1) {
    context.pool.for_each(shifts.size(), [&](size_t i) {
      context.pool.throw_if_closed();
      sizes[i] = lay_out(listed, shifts[i], spec, with_tails).words.size();
    });
  }
  return lay_out(listed, shifts[std::ranges::min_element(sizes) - sizes.begin()], spec, with_tails);
}

}  // namespace

std::vector<int32_t> build_blockmap(const Map& map, const BlockmapSpec& spec,
                                    const Context& context) {
  const BlockmapLines listed = lines_to_list(map);
  const Point extent = listed.bounds.high - listed.bounds.low;
  const Point size{extent.x / kBlockSize + 1, extent.y / kBlockSize + 1};
  const int64_t blocks = int64_t{size.x} * size.y;
  if (blocks > spec.offset_limit || listed.entries > kMostEntries) return {};
  if (blocks + std::ssize(listed.lines) >= spec.offset_limit &&
      earliest_last_list(listed, size) >= spec.offset_limit)
    return {};

  // If no origin can make the blockmap fit 16-bit offsets, searching for the best one is not worth
  // the time.
  const bool cannot_fit = blocks + std::ssize(listed.lines) > 2 * kVanillaOffsetLimit;
  const Shifts first{{spec.shifts.west.empty() ? 0 : spec.shifts.west[0]}, {spec.shifts.south[0]}};
  Layout layout = smallest(listed, cannot_fit ? first : spec.shifts, spec, false, context);
  if (layout.last() >= kVanillaOffsetLimit && layout.last() < kMostForFallback &&
      blocks < kVanillaOffsetLimit && spec.share_equal) {
    Layout with_tails = smallest(listed, spec.fallback_shifts, spec, true, context);
    if (with_tails.last() < kVanillaOffsetLimit) layout = std::move(with_tails);
  }
  if (layout.last() >= spec.offset_limit) layout.words.clear();
  return std::move(layout.words);
}

}  // namespace bspforge
