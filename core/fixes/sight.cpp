#include "fixes/sight.hpp"

namespace bspforge::fixes {
namespace {

using namespace render_limits;

// In map units, between the places that are watched, and between those that watch.
constexpr int32_t kWatchedApart = 64, kWatchingApart = 256;

struct Body {
  double x, y;
  int32_t height, sector;
};

// One line of sight, in the original map and in the edited one at once.
class SightLine {
 public:
  SightLine(const Trials& trials, const Body& from, const Body& to)
      : tree_(trials.render_tree()),
        sectors_{trials.original().data(), trials.surfaces().states[0][kShut].data()},
        from_(from),
        to_(to) {
    for (int map = 0; map < 2; ++map) {
      const double eye = sectors_[map][from.sector].floor + 0.75 * from.height;
      const double feet = sectors_[map][to.sector].floor - eye;
      windows_[map] = {eye, feet, feet + to.height};
    }
  }

  bool has_changed() {
    return crosses(tree_.root()) && windows_[0].is_open() != windows_[1].is_open();
  }

 private:
  // The heights above the eye, at the far end, between which the target still shows.
  struct Window {
    double eye, bottom, top;

    bool is_open() const { return top > bottom; }
  };

  static double units(Fixed value) { return double(value) / kOne; }

  // Positive on the left.
  static double side(Position from, double dx, double dy, const Body& body) {
    return dx * (body.y - units(from.y)) - dy * (body.x - units(from.x));
  }

  // These three return false once both maps block the line.
  bool crosses(int32_t child) {
    while (child >= 0) {
      const RenderTree::Node& node = tree_.nodes[child];
      const double dx = units(node.delta.x), dy = units(node.delta.y);
      const bool first = side(node.from, dx, dy, from_) > 0,
                 last = side(node.from, dx, dy, to_) > 0;
      if (first != last && !crosses(node.children[first])) return false;
      child = node.children[last];
    }
    const RenderTree::Subsector& subsector = tree_.subsectors[child & ~Tree::kSubsector];
    return std::ranges::all_of(
        std::span(tree_.segs).subspan(subsector.first, subsector.count),
        [&](const RenderTree::Seg& seg) { return passes(seg, subsector.sector); });
  }

  bool passes(const RenderTree::Seg& seg, int32_t front) {
    const auto is_left = [&](Position p) {
      return side(p, to_.x - from_.x, to_.y - from_.y, from_) < 0;
    };
    if (is_left(seg.from) == is_left(seg.to)) return true;
    const double dx = units(seg.to.x) - units(seg.from.x), dy = units(seg.to.y) - units(seg.from.y);
    const double before = side(seg.from, dx, dy, from_), beyond = side(seg.from, dx, dy, to_);
    if (before >= 0 || beyond <= 0)
      return true;  // a line is met at its side that faces the watcher
    return seg.sidedef.behind != kNone &&
           narrow(front, seg.sidedef.behind, before / (before - beyond));
  }

  bool narrow(int32_t front, int32_t back, double share) {
    for (int map = 0; map < 2; ++map) {
      Window& window = windows_[map];
      for (const Sector* sector : {&sectors_[map][front], &sectors_[map][back]}) {
        if (sector->marks & (Sector::kDoor | Sector::kMoves)) continue;
        window.bottom = std::max(window.bottom, (sector->floor - window.eye) / share);
        window.top = std::min(window.top, (sector->ceiling - window.eye) / share);
      }
    }
    return windows_[0].is_open() || windows_[1].is_open();
  }

  const RenderTree& tree_;
  const std::array<const Sector*, 2> sectors_;
  const Body &from_, &to_;
  std::array<Window, 2> windows_;
};

bool may_meet(const Box& box, const Body& a, const Body& b) {
  if (std::max(a.x, b.x) < box.low.x || std::min(a.x, b.x) > box.high.x ||
      std::max(a.y, b.y) < box.low.y || std::min(a.y, b.y) > box.high.y)
    return false;
  const double dx = b.x - a.x, dy = b.y - a.y;
  const double off =
      dx * (box.low.y + box.high.y - 2 * a.y) - dy * (box.low.x + box.high.x - 2 * a.x);
  return std::abs(off) <=
         std::abs(dx) * (box.high.y - box.low.y) + std::abs(dy) * (box.high.x - box.low.x);
}

// A player at one of the sweep's places in each square of this size.
std::vector<Watcher> places_of(const Trials& trials, int32_t apart) {
  const Blocks& blocks = trials.blocks();
  const Grid squares(trials.surfaces().map, std::max(apart, blocks.grid().step));
  std::vector<bool> is_taken(squares.size());
  std::vector<Watcher> places;
  for (size_t i = 0; i < blocks.size(); ++i) {
    for (const CellPeaks& cell : blocks[i].cells) {
      const Position at = cell.samples[0].view.at;
      if (!is_taken[squares.cell_at(at)])
        places.push_back({at.x >> 16, at.y >> 16, trials.surfaces().height});
      is_taken[squares.cell_at(at)] = true;
    }
  }
  return places;
}

}  // namespace

bool changes_sight(const Trials& trials, std::vector<Watcher> watchers, const Box& box,
                   bool from_places, Pool& pool) {
  const auto body_of = [&](const Watcher& w) {
    const int32_t sector = trials.render_tree().subsector_at({w.x * kOne, w.y * kOne}).sector;
    return Body{double(w.x), double(w.y), w.height, sector};
  };
  std::vector<Body> players;
  std::ranges::transform(places_of(trials, kWatchedApart), std::back_inserter(players), body_of);
  if (from_places)
    std::ranges::copy(places_of(trials, kWatchingApart), std::back_inserter(watchers));
  std::atomic<bool> has_changed = false;
  pool.for_each(watchers.size(), [&](size_t i) {
    if (has_changed) return;
    const Body watcher = body_of(watchers[i]);
    const auto differs = [&](const Body& player) {
      return may_meet(box, watcher, player) && SightLine(trials, watcher, player).has_changed();
    };
    if (std::ranges::any_of(players, differs)) has_changed = true;
  });
  return has_changed;
}

}  // namespace bspforge::fixes
