#include "fixes/trials.hpp"

#include <numeric>

#include "render_limits/peaks.hpp"

namespace bspforge::fixes {

using namespace render_limits;

namespace {

constexpr size_t kViewsPerTask = 8;

// A climb's steps add up to less than this many cells, all but always.
constexpr int32_t kClimbingReach = 12;

// Edits elsewhere lower no peak to less than this share of its count.
constexpr double kLowestShare = 0.8;

// Calls body(renderer, i) for each number below `count`.
template <typename Body>
void for_views(const Surfaces& surfaces, size_t count, Pool& pool, Body body) {
  pool.for_ranges(count, std::max(kViewsPerTask, count / 64), [&](size_t begin, size_t end) {
    Renderer renderer(surfaces);
    for (size_t i = begin; i < end; ++i) body(renderer, i);
  });
}

Point cell_point(const Grid& grid, size_t cell) {
  return {int32_t(cell % grid.columns), int32_t(cell / grid.columns)};
}

// An edit that makes an upper or lower part show also gives it a texture, which then clips what
// lies behind. Until it shows, a texture there changes nothing.
RenderTree with_hidden_parts_textured(RenderTree tree, std::span<const Sector> sectors) {
  for (const RenderTree::Subsector& subsector : tree.subsectors) {
    for (RenderTree::Seg& seg : std::span(tree.segs).subspan(subsector.first, subsector.count)) {
      if (seg.sidedef.behind == kNone) continue;
      const Sector &front = sectors[subsector.sector], &back = sectors[seg.sidedef.behind];
      if ((front.marks | back.marks) & (Sector::kDoor | Sector::kMoves)) continue;
      if (back.ceiling >= front.ceiling) seg.sidedef.marks |= Sidedef::kUpper;
      if (back.floor <= front.floor) seg.sidedef.marks |= Sidedef::kLower;
    }
  }
  return tree;
}

}  // namespace

// The blocks of the first sweep. Those that show an edit are swept again when they are needed.
class Trials::Resweep {
 public:
  Resweep(const Trials& trials, const Context& context)
      : blocks(trials.blocks_), trials_(trials), context_(context), is_seen_(blocks.size()) {
    const std::vector<Sector>& now = trials.surfaces_.states[0][kShut];
    for (size_t i = 0; i < now.size(); ++i)
      is_edited_.push_back(!now[i].looks_like(trials.original_[i]));
  }

  // Returns whether any of them had to be swept.
  bool update(std::vector<size_t> numbers) {
    std::ranges::sort(numbers);
    std::vector<size_t> stale;
    for (size_t number : numbers) {
      const auto is_edited = [&](int32_t sector) { return bool(is_edited_[sector]); };
      if (!is_seen_[number] && std::ranges::any_of(blocks[number].met, is_edited))
        stale.push_back(number);
      is_seen_[number] = true;
    }
    blocks.sweep(trials_.surfaces_, trials_.render_tree_, stale, context_);
    return !stale.empty();
  }

  // Those from which a new sweep would climb. Blocks with lower peaks need not be up to date.
  std::vector<Sample> peaks(Resource resource) {
    for (;;) {
      std::vector<Sample> found = blocks.peaks(resource);
      std::vector<size_t> numbers;
      for (const Sample& peak : found)
        numbers.push_back(blocks.block_of(blocks.grid().cell_at(peak.view.at)));
      if (!update(std::move(numbers)))
        return peaks_to_climb(std::move(found), resource, blocks.limits()[resource]);
    }
  }

  Blocks blocks;

 private:
  const Trials& trials_;
  const Context& context_;
  std::vector<bool> is_edited_, is_seen_;
};

Trials::Trials(const Surfaces& surfaces, const RenderTree& render_tree, const Blocks& blocks)
    : surfaces_(surfaces),
      render_tree_(with_hidden_parts_textured(render_tree, surfaces.states[0][kShut])),
      blocks_(blocks),
      original_(surfaces.states[0][kShut]) {}

void Trials::edit(std::span<const SectorEdit> edits) {
  for (auto [number, sector] : edits) {
    const int32_t last_plane = std::max(sector.floor_plane, sector.ceiling_plane);
    surfaces_.planes = std::max(surfaces_.planes, size_t(last_plane) + 1);
    for (State& state : surfaces_.states) {
      for (std::vector<Sector>& sectors : state) {
        sector.marks = sectors.at(number).marks;
        sectors[number] = sector;
      }
    }
  }
}

void Trials::recount(std::span<Sample> samples, Pool& pool) const {
  for_views(surfaces_, samples.size(), pool, [&](Renderer& renderer, size_t i) {
    View& view = samples[i].view;
    view.eye = eye_at(surfaces_, render_tree_, view.at, view.doors, view.state);
    samples[i].counts = renderer.count(render_tree_, view);
  });
}

std::vector<std::vector<int32_t>> Trials::samples_by_sector(std::span<const Sample> samples,
                                                            Pool& pool) const {
  std::vector<std::vector<int32_t>> met(samples.size()), found(original_.size());
  for_views(surfaces_, samples.size(), pool, [&](Renderer& renderer, size_t i) {
    renderer.count(render_tree_, samples[i].view);
    met[i] = renderer.take_met();
  });
  for (size_t i = 0; i < samples.size(); ++i) {
    for (int32_t sector : met[i]) found[sector].push_back(int32_t(i));
  }
  return found;
}

std::vector<int32_t> Trials::drawn_segs(std::span<const Sample> samples, Pool& pool) const {
  std::vector<std::vector<Renderer::Trace>> traces(samples.size());
  for_views(surfaces_, samples.size(), pool, [&](Renderer& renderer, size_t i) {
    renderer.count(render_tree_, samples[i].view, &traces[i]);
  });
  std::vector<bool> is_drawn(render_tree_.segs.size());
  for (const auto& some : traces) {
    for (const Renderer::Trace& trace : some) is_drawn[trace.seg] = true;
  }
  std::vector<int32_t> segs;
  for (size_t i = 0; i < is_drawn.size(); ++i) {
    if (is_drawn[i]) segs.push_back(int32_t(i));
  }
  return segs;
}

Sweep Trials::sweep(const Context& context) const {
  Resweep resweep(*this, context);
  std::vector<size_t> all(blocks_.size());
  std::iota(all.begin(), all.end(), 0);
  resweep.update(std::move(all));
  return finish_sweep(surfaces_, render_tree_, std::move(resweep.blocks), context.pool);
}

std::vector<Sample> Trials::sweep_cells(std::span<const int32_t> cells, Resource resource,
                                        const Context& context) const {
  const Grid& grid = blocks_.grid();
  std::vector<size_t> numbers;
  Box box;
  for (int32_t cell : cells) {
    numbers.push_back(blocks_.block_of(cell));
    box.add(cell_point(grid, cell));
  }
  std::ranges::sort(numbers);
  numbers.erase(std::ranges::unique(numbers).begin(), numbers.end());
  Resweep resweep(*this, context);
  resweep.update(numbers);

  std::vector<Sample> found;
  const auto add = [&](const Sample& sample) {
    if (std::ranges::binary_search(cells, int32_t(grid.cell_at(sample.view.at))))
      found.push_back(sample);
  };
  for (size_t number : numbers) {
    std::ranges::for_each(resweep.blocks[number].near_limit, add);
    for (const CellPeaks& cell : resweep.blocks[number].cells) add(cell.samples[resource]);
  }

  const Point reach{kClimbingReach, kClimbingReach};
  const Box around{box.low - reach, box.high + reach};
  const auto is_far = [&](const Sample& sample) {
    const Point at = cell_point(grid, grid.cell_at(sample.view.at));
    return !around.touches(Box{at, at});
  };
  const std::vector<Sample> known = resweep.blocks.peaks(resource);
  const auto may_be_climbed = [&](const Sample& sample) {
    return sample.counts[resource] >= kLowestShare * known.back().counts[resource];
  };
  if (std::ranges::all_of(known, is_far) && std::ranges::none_of(found, may_be_climbed))
    return found;
  std::vector<Sample> peaks = resweep.peaks(resource);
  std::erase_if(peaks, is_far);
  std::ranges::for_each(
      climbed(surfaces_, render_tree_, std::move(peaks), resource, grid.step, context.pool), add);
  return found;
}

}  // namespace bspforge::fixes
