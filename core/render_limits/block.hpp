// Counts the views from a small square of cells: as the map starts, and in each later
// state those that meet a moved sector and could come near a limit.
#pragma once

#include <unordered_set>

#include "base/pool.hpp"
#include "render_limits/sampling.hpp"

namespace bspforge::render_limits {

// For each resource, the view from one cell that uses the most.
struct CellPeaks {
  size_t cell;
  std::array<Sample, kResources> samples;
};

struct Block {
  int64_t views = 0, overflowing = 0;
  std::vector<CellPeaks> cells;    // those that have a view
  std::vector<Sample> near_limit;  // or past one
  std::vector<int32_t> met;        // the sectors that have a part in any count
};

// Each thread needs its own.
class BlockSweeper {
 public:
  static constexpr int32_t kSide = 4;  // in cells

  BlockSweeper(const Surfaces& surfaces, const RenderTree& render_tree, const Grid& grid,
               const Counts& limits, bool detailed, const Pool& pool);

  // Sweeps the block with this south-west cell.
  Block sweep(int32_t column, int32_t row);

 private:
  // A slot is a cell and an eighth of a turn, and has one view in each state.
  static constexpr int kCells = kSide * kSide;
  using Cells = uint16_t;                            // a bit for each
  using Slots = std::array<Cells, kAnglesPerPlace>;  // by direction

  struct Cell {
    size_t number = 0;
    int32_t sector = kNone;  // of its place at the start, or else of its middle
    int32_t state = 0;       // in which `place` was looked for
    std::optional<Place> place;
    std::optional<CellPeaks> peaks;
    std::array<Counts, kAnglesPerPlace> highest{};  // by direction, over the states so far
  };

  void find_places();
  void sweep_start();
  void sweep_state(int32_t state);
  void sweep_direction(int32_t state, int direction, std::vector<int>& cells);
  bool stands_in(Cell& cell, int32_t state);
  Counts count(int cell, int direction);
  void note(int32_t sector, int cell, int direction);

  const Surfaces& surfaces_;
  const RenderTree& render_tree_;
  const Grid& grid_;
  const Counts limits_;
  const bool detailed_;
  const Pool& pool_;
  Renderer renderer_;
  Block block_;
  std::vector<Cell> cells_;
  std::vector<int32_t> movers_;        // that some slot has met
  std::vector<Slots> met_by_;          // for each sector
  std::unordered_set<uint64_t> done_;  // hashes of how those lay, for the block and for slots
};

}  // namespace bspforge::render_limits
