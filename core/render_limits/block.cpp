#include "render_limits/block.hpp"

#include <bit>
#include <utility>

#include "base/splitmix.hpp"

namespace bspforge::render_limits {
namespace {

// A view is counted again if it would come this near a limit, had it gained kGainFactor times what
// the fullest view beside it did.
constexpr double kNearLimit = 0.9;
constexpr int32_t kGainFactor = 2;

// What a block's views may cost while all stay below this share of each limit.
constexpr double kNearForRounds = 0.8;
constexpr int64_t kProjectionsPerBlock = 20'000, kProjectionsPerDrawseg = 8;

// Sums of these tell apart the ways in which some sectors may lie.
uint64_t hash_of(const State& state, int32_t number) {
  uint64_t hash = uint64_t(number);
  for (Doors doors : {kShut, kOpen}) {
    const Sector& s = state[doors][number];
    for (int32_t value : {s.floor, s.ceiling, s.floor_plane, s.ceiling_plane})
      hash = hash * 1'000'003 + uint32_t(value);
  }
  return splitmix64(hash);
}

bool has_moved(const State& state, int32_t number) {
  return (state[kShut][number].marks | state[kOpen][number].marks) & Sector::kMoved;
}

}  // namespace

BlockSweeper::BlockSweeper(const Surfaces& surfaces, const RenderTree& render_tree,
                           const Grid& grid, const Counts& limits, bool detailed, const Pool& pool)
    : surfaces_(surfaces),
      render_tree_(render_tree),
      grid_(grid),
      limits_(limits),
      detailed_(detailed),
      pool_(pool),
      renderer_(surfaces),
      met_by_(surfaces.states[0][kShut].size()) {}

Block BlockSweeper::sweep(int32_t column, int32_t row) {
  cells_.clear();
  for (int32_t y = row; y < std::min(row + kSide, grid_.rows); ++y) {
    for (int32_t x = column; x < std::min(column + kSide, grid_.columns); ++x)
      cells_.emplace_back().number = size_t(y) * grid_.columns + x;
  }
  find_places();
  sweep_start();
  for (int32_t state = 1; state < std::ssize(surfaces_.states) && !movers_.empty(); ++state)
    sweep_state(state);
  for (const Cell& cell : cells_) {
    if (cell.peaks) block_.cells.push_back(*cell.peaks);
  }
  for (int32_t sector : movers_) met_by_[sector] = {};
  movers_.clear();
  done_.clear();
  if (detailed_) block_.met = renderer_.take_met();
  return std::exchange(block_, {});
}

void BlockSweeper::find_places() {
  for (int i = 0; i < std::ssize(cells_); ++i) {
    Cell& cell = cells_[i];
    cell.place = place_in(surfaces_, render_tree_, grid_, cell.number, 0, 0);
    const Position at = cell.place ? cell.place->at
                                   : grid_.position_in(cell.number, grid_.step / 2, grid_.step / 2);
    cell.sector = render_tree_.subsector_at(at).sector;
    // A sector without room for a player may get some by moving.
    const bool may_open = !cell.place &&
                          surfaces_.states[0][kShut][cell.sector].marks & Sector::kMoves &&
                          !is_in_void(surfaces_, at);
    for (int direction = 0; may_open && direction < kAnglesPerPlace; ++direction)
      note(cell.sector, i, direction);
  }
}

// In each round every cell looks in one more direction, another than its neighbours'. In a vast
// open place a view costs more the larger the map is, though it draws no more. There the rounds end
// early, unless a limit is near or a sector in view moves, so that the time stays in proportion to
// the area.
void BlockSweeper::sweep_start() {
  int64_t allowed = renderer_.projections() + kProjectionsPerBlock;
  bool is_near = false;
  for (int round = 0; round < kAnglesPerPlace; ++round) {
    if (!is_near && movers_.empty() && renderer_.projections() > allowed) return;
    for (int i = 0; i < std::ssize(cells_); ++i) {
      if (!cells_[i].place) continue;
      pool_.throw_if_closed();
      const Counts counts = count(i, (3 * round + i + i / (2 * kSide) * 2) % kAnglesPerPlace);
      allowed += kProjectionsPerDrawseg * counts[kDrawsegs];
      for (int r = 0; r < kResources; ++r) is_near |= counts[r] > kNearForRounds * limits_[r];
    }
  }
}

void BlockSweeper::sweep_state(int32_t number) {
  const State& state = surfaces_.states[number];
  if (std::ranges::none_of(movers_, [&](int32_t sector) { return has_moved(state, sector); }))
    return;
  Cells reached = 0;
  for (size_t i = 0; i < cells_.size(); ++i)
    reached |= Cells((state[kShut][cells_[i].sector].marks & Sector::kReachable) << i);
  if (!reached) return;
  uint64_t block_key = reached;
  for (int32_t sector : movers_) block_key += hash_of(state, sector);
  if (!done_.insert(block_key).second) return;

  pool_.throw_if_closed();
  std::array<std::array<uint64_t, kCells>, kAnglesPerPlace> keys{};
  Slots changed{};
  for (int32_t sector : movers_) {
    const uint64_t hash = hash_of(state, sector);
    for (int direction = 0; direction < kAnglesPerPlace; ++direction) {
      Cells cells = met_by_[sector][direction] & reached;
      if (has_moved(state, sector)) changed[direction] |= cells;
      for (; cells; cells &= cells - 1) keys[direction][std::countr_zero(cells)] += hash;
    }
  }
  std::vector<int> cells;
  for (int direction = 0; direction < kAnglesPerPlace; ++direction) {
    cells.clear();
    for (int i = 0; i < kCells; ++i) {
      const uint64_t key = keys[direction][i] + splitmix64(direction * kCells + i);
      if (changed[direction] >> i & 1 && done_.insert(key).second) cells.push_back(i);
    }
    sweep_direction(number, direction, cells);
  }
}

// The fullest view goes first. What it gains tells which of the others are worth counting.
void BlockSweeper::sweep_direction(int32_t state, int direction, std::vector<int>& cells) {
  const auto load = [&](int cell) {
    const Counts& counts = cells_[cell].highest[direction];
    return double(counts[kVisplanes]) / limits_[kVisplanes] +
           double(counts[kDrawsegs]) / limits_[kDrawsegs];
  };
  std::ranges::stable_sort(cells, std::greater(), load);
  std::optional<Counts> gain;
  for (int cell : cells) {
    const Counts before = cells_[cell].highest[direction];
    bool is_worthwhile = !gain;
    for (int r = 0; gain && r < kResources; ++r)
      is_worthwhile |=
          (*gain)[r] > 0 && before[r] + kGainFactor * (*gain)[r] > kNearLimit * limits_[r];
    if (!is_worthwhile || !stands_in(cells_[cell], state)) continue;
    const Counts after = count(cell, direction);
    if (!gain) gain = Counts{};
    for (int r = 0; r < kResources; ++r) (*gain)[r] = std::max((*gain)[r], after[r] - before[r]);
  }
}

bool BlockSweeper::stands_in(Cell& cell, int32_t state) {
  if (std::exchange(cell.state, state) != state)
    cell.place = place_in(surfaces_, render_tree_, grid_, cell.number, 0, state);
  return cell.place.has_value();
}

// Returns the slot's highest counts so far.
Counts BlockSweeper::count(int index, int direction) {
  Cell& cell = cells_[index];
  Counts& highest = cell.highest[direction];
  const int k =
      (direction - cell.place->first_angle * kAnglesPerPlace / 256) & (kAnglesPerPlace - 1);
  look_from(*cell.place, k, render_tree_, renderer_, [&](const Sample& sample) {
    ++block_.views;
    block_.overflowing += overflows(sample.counts, limits_);
    const auto is_far = [](int32_t count, int32_t limit) { return count <= kNearLimit * limit; };
    if (detailed_ && !std::ranges::equal(sample.counts, limits_, is_far))
      block_.near_limit.push_back(sample);
    for (int32_t sector : renderer_.movers()) note(sector, index, direction);
    if (!cell.peaks) cell.peaks = {cell.number, {sample, sample, sample, sample}};
    for (int r = 0; r < kResources; ++r) {
      highest[r] = std::max(highest[r], sample.counts[r]);
      if (sample.counts[r] > cell.peaks->samples[r].counts[r]) cell.peaks->samples[r] = sample;
    }
  });
  return highest;
}

void BlockSweeper::note(int32_t sector, int cell, int direction) {
  if (met_by_[sector] == Slots{}) movers_.push_back(sector);
  met_by_[sector][direction] |= Cells(1 << cell);
}

}  // namespace bspforge::render_limits
