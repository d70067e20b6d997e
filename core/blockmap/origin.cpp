// As the origin slides south through its 128 positions, each line enters one block and leaves one
// in each column. So all 128 cost little more than one blockmap. A block's list is known by the sum
// of its members' random keys; a collision could only misjudge a size, never corrupt a list.
#include "blockmap/origin.hpp"

#include <array>
#include <bit>
#include <vector>

#include "base/splitmix.hpp"
#include "blockmap/raster.hpp"

namespace bspforge {
namespace {

// The low bits of a key are 1, so those of a sum count the list's members.
constexpr uint64_t kCountMask = (1 << 20) - 1;

uint64_t key_of(uint64_t linedef) { return (splitmix64(linedef) & ~kCountMask) | 1; }

// The distinct lists in use, and the words that they take.
class DistinctLists {
 public:
  DistinctLists(size_t blocks, int32_t overhead)
      : slots_(std::bit_ceil(2 * blocks + 2)), overhead_(overhead) {}

  int64_t words() const { return words_; }

  void add(uint64_t list) {
    if (list == 0) return;
    Slot& slot = slots_[find(list)];
    slot.list = list;
    if (slot.users++ == 0) words_ += words_of(list);
  }

  void remove(uint64_t list) {
    if (list == 0) return;
    size_t hole = find(list);
    if (--slots_[hole].users) return;
    words_ -= words_of(list);
    // Linear probing: close the hole with later entries that would be lost behind it.
    for (size_t at = wrap(hole + 1); slots_[at].users; at = wrap(at + 1)) {
      if (wrap(at - ideal_slot(slots_[at].list)) < wrap(at - hole)) continue;
      slots_[hole] = slots_[at];
      slots_[at].users = 0;
      hole = at;
    }
  }

 private:
  struct Slot {
    uint64_t list = 0;
    uint32_t users = 0;
  };

  int64_t words_of(uint64_t list) const { return int64_t(list & kCountMask) + overhead_; }
  size_t wrap(size_t index) const { return index & (slots_.size() - 1); }
  size_t ideal_slot(uint64_t list) const { return wrap(size_t(list >> 32)); }
  size_t find(uint64_t list) const {
    size_t at = ideal_slot(list);
    while (slots_[at].users && slots_[at].list != list) at = wrap(at + 1);
    return at;
  }

  std::vector<Slot> slots_;
  int64_t overhead_, words_ = 0;
};

// The size in words, for each south shift.
using Sizes = std::array<int64_t, kBlockSize>;

struct Change {
  uint64_t key;  // added to the block's sum
  size_t block;
};

Sizes slide_south(std::span<const Line> lines, const Box& bounds, int32_t west,
                  int32_t list_overhead, const Pool& pool) {
  const Point extent = bounds.high - bounds.low;
  const size_t columns = ((extent.x + west) >> kBlockShift) + 1;
  std::vector<uint64_t> lists(columns * ((extent.y >> kBlockShift) + 2));
  std::array<std::vector<Change>, kBlockSize + 1> changes;  // by south shift
  for (size_t i = 0; i < lines.size(); ++i) {
    pool.throw_if_closed();
    const uint64_t key = key_of(i);
    for_each_column(lines[i], bounds.low - Point{west, 0},
                    [&](int32_t x, int32_t low, int32_t high) {
                      const size_t first = (low >> kBlockShift) * columns + x;
                      const size_t last = (high >> kBlockShift) * columns + x;
                      for (size_t block = first; block <= last; block += columns)
                        lists[block] += key;
                      changes[kBlockSize - low % kBlockSize].push_back({0 - key, first});
                      changes[kBlockSize - high % kBlockSize].push_back({key, last + columns});
                    });
  }

  std::vector<uint64_t> counted = lists;
  DistinctLists distinct(lists.size(), list_overhead);
  for (uint64_t list : lists) distinct.add(list);
  Sizes sizes;
  for (int32_t south = 0; south < kBlockSize; ++south) {
    for (const Change& change : changes[south]) lists[change.block] += change.key;
    for (const Change& change : changes[south]) {
      if (counted[change.block] == lists[change.block]) continue;
      distinct.remove(counted[change.block]);
      distinct.add(counted[change.block] = lists[change.block]);
    }
    const int64_t rows = ((extent.y + south) >> kBlockShift) + 1;
    sizes[south] = rows * int64_t(columns) + distinct.words();
  }
  return sizes;
}

// The lines mirrored so that west is south.
std::vector<Line> transposed(std::span<const Line> lines) {
  std::vector<Line> result;
  result.reserve(lines.size());
  for (const auto& [from, delta] : lines) result.push_back({{from.y, from.x}, {delta.y, delta.x}});
  return result;
}

}  // namespace

int32_t promising_west(std::span<const Line> lines, const Box& bounds, int32_t list_overhead,
                       const Pool& pool) {
  const auto best = [&](std::span<const Line> all, const Box& box, int32_t fixed) {
    const Sizes sizes = slide_south(all, box, fixed, list_overhead, pool);
    const int32_t count = std::min(box.low.y + 0x8001, kBlockSize);
    return int32_t(std::min_element(sizes.begin(), sizes.begin() + count) - sizes.begin());
  };
  const Box mirrored{{bounds.low.y, bounds.low.x}, {bounds.high.y, bounds.high.x}};
  return best(transposed(lines), mirrored, best(lines, bounds, 0));
}

std::vector<Point> best_shifts(std::span<const Line> lines, const Box& bounds, const Shifts& shifts,
                               int32_t list_overhead, size_t count, const Context& context) {
  const Point room = bounds.low + Point{0x8000, 0x8000};
  std::vector<std::pair<int64_t, Point>> outcomes(shifts.west.size() * shifts.south.size());
  context.progress.expect(shifts.west.size());
  context.pool.for_each(shifts.west.size(), [&](size_t i) {
    const int32_t west = std::clamp(shifts.west[i], 0, std::min(room.x, kBlockSize - 1));
    const Sizes sizes = slide_south(lines, bounds, west, list_overhead, context.pool);
    for (size_t k = 0; k < shifts.south.size(); ++k) {
      const int32_t south = std::clamp(shifts.south[k], 0, std::min(room.y, kBlockSize - 1));
      outcomes[i * shifts.south.size() + k] = {sizes[south], {west, south}};
    }
    context.progress.advance(1);
  });
  count = std::min(count, outcomes.size());
  std::partial_sort(outcomes.begin(), outcomes.begin() + count, outcomes.end());
  std::vector<Point> best;
  for (size_t i = 0; i < count; ++i) best.push_back(outcomes[i].second);
  return best;
}

}  // namespace bspforge
