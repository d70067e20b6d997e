// What can be seen from a vertex. It walks a tree front to back, as the renderer does, and keeps
// the directions that no wall has closed yet.
#pragma once

#include <span>
#include <vector>

#include "reject/sight_tree.hpp"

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

// Casts arcs of rays through a SightTree. Each thread needs its own.
class SightCaster {
 public:
  explicit SightCaster(const SightTree& tree) : tree_(tree) {}

  // Lists each sector that rays within `arc` pass through, nearer ones first. `backward` turns the
  // rays half a turn and leaves their bearings as they are. Walls that end at the vertex itself
  // hide nothing.
  void look(Point from, Arc arc, bool backward, std::vector<Sighting>& seen);

  // The same, but it sets each sector's bit in `sectors`. It is much quicker, as it need not look
  // for those that are set already, and takes an area without walls as a whole.
  void look(Point from, Arc arc, bool backward, std::span<uint64_t> sectors);

 private:
  template <typename Seen>
  void start(Point from, Arc arc, bool backward, Seen& seen);
  // These return false once no arc is open.
  template <typename Seen>
  bool walk(const SightTree::Node& node, Seen& seen);
  template <typename Seen>
  bool see(const SightTree::Branch& leaf, Seen& seen);
  bool close(Arc wall, Arc* first_arc);
  Arc* first_overlapping(Arc arc);

  const SightTree& tree_;
  Point at_;
  Vec from_;  // at_, in map units
  double turn_ = 1;
  std::vector<Arc> open_;  // in order
  Arc hull_;               // from the first to the last, less kLeastArc at each end
};

}  // namespace bspforge
