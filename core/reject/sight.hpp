// What can be seen from a vertex. It walks a tree front to back, as the renderer does, and keeps
// the directions that no wall has closed yet.
#pragma once

#include <vector>

#include "base/context.hpp"
#include "base/map.hpp"
#include "survey/faces.hpp"

namespace bspforge {

// Directions in the upper half-plane, as a number that grows with the angle from -1 (east) to 1
// (west). It is one correctly rounded division, so between whole points it orders exactly.
inline double bearing(Vec d) { return -d.x / (std::abs(d.x) + d.y); }

struct Arc {
  double low, high;
};

// Distinct bearings between whole points differ by 5e-11 or more. Less than this is rounding, or
// between fractional points a gap far narrower than an engine can tell.
inline constexpr double kLeastArc = 1e-12;

struct Sighting {
  Arc arc;
  int32_t sector;
  Side exit;  // through which the rays leave it
};

class SightTree {
 public:
  // `with_backs` includes the backs of one-sided walls. They are needed where sight can pass into
  // the void.
  SightTree(const Map& map, const Faces& faces, bool with_backs, const Context& context);

 private:
  friend class SightCaster;

  struct Seg {
    Vec from, to;
    Line line;
    Side side;
    int32_t sector;
    bool blocks;
  };
  struct Branch {
    float low_x, low_y, high_x, high_y;
    int32_t first, last;  // its segs; or, with last == kNone, its node
  };
  struct Node {
    Line partition;
    std::array<Branch, 2> branches;
  };
  struct Builder;

  std::vector<Seg> segs_;
  std::vector<Node> nodes_;
  Branch root_;
};

// Casts arcs of rays through a SightTree. Each thread needs its own.
class SightCaster {
 public:
  explicit SightCaster(const SightTree& tree) : tree_(tree) {}

  // Lists each sector that rays within `arc` pass through, nearer ones first. `backward` turns the
  // rays half a turn and leaves their bearings as they are. Walls that end at the vertex itself
  // hide nothing.
  void look(Point from, Arc arc, bool backward, std::vector<Sighting>& seen);

 private:
  Vec relative(Vec p) const { return {(p.x - from_.x) * turn_, (p.y - from_.y) * turn_}; }
  bool may_show(const SightTree::Branch& branch) const;
  void see(const SightTree::Seg& seg, std::vector<Sighting>& seen);

  const SightTree& tree_;
  Point at_;
  Vec from_;  // at_, in map units
  double turn_ = 1;
  std::vector<Arc> open_;  // in order
  std::vector<const SightTree::Branch*> pending_;
};

}  // namespace bspforge
