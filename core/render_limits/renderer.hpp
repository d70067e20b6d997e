// Counts what vanilla's renderer uses for one view. It keeps only what decides those counts: which
// columns are solid, how far each is clipped, and which of them each visplane has.
#pragma once

#include <optional>

#include "render_limits/clipping.hpp"
#include "render_limits/render_tree.hpp"
#include "render_limits/sketch.hpp"

namespace bspforge::render_limits {

enum Resource { kVisplanes, kDrawsegs, kSolidSegs, kOpenings, kResources };
using Counts = std::array<int32_t, kResources>;

struct View {
  Position at;
  Fixed eye;
  Angle angle;
  Doors doors;
  int32_t state = 0;
};

// The renderer's state part of the way through a view.
struct Frame {
  // R_FindPlane gives a subsector the first visplane of its kind (height, flat and light). If a seg
  // needs columns that this one already uses, R_CheckPlane starts a new visplane, which R_FindPlane
  // never returns. So only the first of each kind is kept.
  struct Plane {
    int32_t kind;
    Columns used;
  };

  View view;
  Counts counts;
  int32_t solid_segs;  // in the engine's list now; `counts` has the most so far
  bool met_door;
  Columns solid;
  Clipping clipping;
  std::vector<Plane> planes;
};

// Each thread needs its own.
class Renderer {
 public:
  explicit Renderer(const Surfaces& surfaces);

  // The record of one drawseg.
  struct Trace {
    int32_t seg;
    // A bit each for floor and ceiling: the first visplane of that kind already uses its columns.
    uint8_t clashes;
  };

  const Counts& count(const RenderTree& render_tree, const View& view,
                      std::vector<Trace>* traces = nullptr) {
    begin(view);
    traces_ = traces;
    return walk(render_tree, [](int32_t) {});
  }

  Sketch sketch(const RenderTree& render_tree, const View& view);

  void begin(const View& view);
  void resume(const Frame& frame);
  const Frame& frame() const { return frame_; }

  // The sectors marked kMoves that the view has met, some more than once. No other that moves has a
  // part in its counts.
  const std::vector<int32_t>& movers() const { return movers_; }

  // All the sectors that its views have met since the last call, in order.
  std::vector<int32_t> take_met();

  // How many boxes and segs it has projected in all its views, which is a measure of their cost.
  int64_t projections() const { return projections_; }

  // Walks the tree as R_RenderBSPNode does. Calls enter(child) before each node and subsector that
  // the engine visits.
  template <typename Enter>
  const Counts& walk(const RenderTree& render_tree, Enter enter) {
    for (int32_t child = render_tree.root();;) {
      for (; child >= 0;) {
        enter(child);
        const RenderTree::Node& node = render_tree.nodes[child];
        const bool behind = node.is_behind(frame_.view.at);
        pending_.push_back({&node.bounds[!behind], node.children[!behind]});
        child = node.children[behind];
      }
      enter(child);
      visit(render_tree, render_tree.subsectors[child & ~Tree::kSubsector]);
      while (!pending_.empty() && !may_show(*pending_.back().first)) pending_.pop_back();
      if (pending_.empty()) return frame_.counts;
      child = pending_.back().second;
      pending_.pop_back();
    }
  }

 private:
  struct Span {
    int32_t first, stop;
  };
  struct Wall;

  Angle angle_to(Position p) const;
  Span project(Angle left, Angle right) const;
  bool may_show(const RenderTree::Bounds& bounds, Angle margin = 0) const;
  bool is_surely_hidden(const RenderTree::Bounds& bounds) const;
  const Sector& meet(int32_t sector);
  void visit(const RenderTree& render_tree, const RenderTree::Subsector& subsector);
  void add_segs(const RenderTree& render_tree, int32_t first, int32_t count, const Sector& front);
  void add_seg(const RenderTree::Seg& seg, const Sector& front);
  Wall wall_of(const RenderTree::Seg& seg, Angle left, const Sector& front,
               const Sector* back) const;
  void add_drawseg(const Wall& wall, Span span);
  int32_t find_plane(int32_t kind);
  Columns* check_plane(Columns*& plane, Sketch::Surface surface, Span span);

  const Surfaces& surfaces_;
  const ViewTables& tables_;
  const Sector* sectors_ = nullptr;
  Frame frame_;
  Columns *floor_ = nullptr, *ceiling_ = nullptr;  // the current subsector's planes
  const Columns *first_floor_ = nullptr, *first_ceiling_ = nullptr;
  int32_t seg_ = 0;
  std::vector<Trace>* traces_ = nullptr;
  Sketch* sketch_ = nullptr;
  Columns spare_floor_, spare_ceiling_;
  std::vector<int32_t> places_;  // for each kind of plane, where it may be among the frame's
  std::vector<int32_t> movers_;
  std::vector<uint16_t> is_met_;  // by sector; bytes might alias the frame, which is slower
  mutable int64_t projections_ = 0;
  std::vector<std::pair<const RenderTree::Bounds*, int32_t>> pending_;
};

}  // namespace bspforge::render_limits
