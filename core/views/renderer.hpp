// Counts what vanilla's renderer uses for one view. It keeps only what decides those counts: which
// columns are solid, how far each is clipped, and which of them each visplane has.
#pragma once

#include <optional>

#include "views/clipping.hpp"
#include "views/scene.hpp"

namespace bspforge::views {

enum Resource { kVisplanes, kDrawsegs, kSolidSegs, kOpenings, kResources };
using Counts = std::array<int32_t, kResources>;

struct View {
  Position at;
  Fixed eye;
  Angle angle;
  Doors doors;
};

// A view part of the way through its tree.
struct Frame {
  // A subsector starts on the first visplane of its kind. Once that is in the way it gets a new
  // one, which no later subsector finds; so only the first ones are kept.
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

// One for each thread.
class Renderer {
 public:
  explicit Renderer(const Surfaces& surfaces);

  // A drawseg.
  struct Trace {
    int32_t seg;
    uint8_t clashes;  // a bit each for its floor and ceiling: the first such visplane is in its way
  };

  const Counts& count(const Scene& scene, const View& view, std::vector<Trace>* traces = nullptr) {
    begin(view);
    traces_ = traces;
    return walk(scene, [](int32_t) {});
  }

  void begin(const View& view);
  void resume(const Frame& frame);
  const Frame& frame() const { return frame_; }

  // Calls enter(child) before each node and subsector that the engine visits.
  template <typename Enter>
  const Counts& walk(const Scene& scene, Enter enter) {
    for (int32_t child = scene.root();;) {
      for (; child >= 0;) {
        enter(child);
        const Scene::Node& node = scene.nodes[child];
        const bool behind = node.is_behind(frame_.view.at);
        pending_.push_back({&node.bounds[!behind], node.children[!behind]});
        child = node.children[behind];
      }
      enter(child);
      visit(scene, scene.subsectors[child & ~Tree::kSubsector]);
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

  Angle bearing(Position p) const;
  Span project(Angle left, Angle right) const;
  bool may_show(const Scene::Bounds& bounds) const;
  void visit(const Scene& scene, const Scene::Subsector& subsector);
  void add_seg(const Scene::Seg& seg, const Sector& front);
  Wall wall_of(const Scene::Seg& seg, Angle left, const Sector& front, const Sector* back) const;
  void add_drawseg(const Wall& wall, Span span);
  int32_t find_plane(int32_t kind);
  Columns* claim(Columns*& plane, Columns& spare, Span span);

  const Surfaces& surfaces_;
  const Lens& lens_;
  const Sector* sectors_ = nullptr;
  Frame frame_;
  Columns *floor_ = nullptr, *ceiling_ = nullptr;  // the current subsector's planes
  const Columns *first_floor_ = nullptr, *first_ceiling_ = nullptr;
  int32_t seg_ = 0;
  std::vector<Trace>* traces_ = nullptr;
  Columns spare_floor_, spare_ceiling_;
  std::vector<int32_t> places_;  // for each kind of plane, where it may be among the frame's
  std::vector<bool> is_door_;
  std::vector<std::pair<const Scene::Bounds*, int32_t>> pending_;
};

}  // namespace bspforge::views
