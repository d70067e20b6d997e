// A swept map whose sectors can be edited, to count again what that changes.
#pragma once

#include "render_limits/sweep.hpp"

namespace bspforge::fixes {

using render_limits::Sample;

// A row of int32_t. The sector must never move, nor get new heights beside one that does. Its
// marks stay as they are.
struct SectorEdit {
  int32_t number;
  render_limits::Sector sector;
};

// No two calls may overlap.
class Trials : public std::enable_shared_from_this<Trials> {
 public:
  // The blocks must be detailed.
  Trials(const render_limits::Surfaces& surfaces, const render_limits::RenderTree& render_tree,
         const render_limits::Blocks& blocks);

  void edit(std::span<const SectorEdit> edits);

  // Gives each sample its eye and counts in the map as it now is.
  void recount(std::span<Sample> samples, Pool& pool) const;

  // For each sector, the numbers of the samples whose counts it has a part in.
  std::vector<std::vector<int32_t>> samples_by_sector(std::span<const Sample> samples,
                                                      Pool& pool) const;

  // The segs that any of the samples draws, in order.
  std::vector<int32_t> drawn_segs(std::span<const Sample> samples, Pool& pool) const;

  // What a new sweep would find.
  render_limits::Sweep sweep(const Context& context) const;

  // Of the views that a new sweep would count in these cells, which are in order: those near a
  // limit, and each cell's fullest for the resource.
  std::vector<Sample> sweep_cells(std::span<const int32_t> cells, render_limits::Resource resource,
                                  const Context& context) const;

  const render_limits::Surfaces& surfaces() const { return surfaces_; }
  const render_limits::RenderTree& render_tree() const { return render_tree_; }
  const render_limits::Blocks& blocks() const { return blocks_; }  // before any edit

  // The sectors before any edit, as the map starts.
  std::span<const render_limits::Sector> original() const { return original_; }

 private:
  class Resweep;

  render_limits::Surfaces surfaces_;
  const render_limits::RenderTree render_tree_;
  const render_limits::Blocks blocks_;
  const std::vector<render_limits::Sector> original_;
};

}  // namespace bspforge::fixes
