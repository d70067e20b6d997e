// A box's move against one convex shape, given as the planes that could separate the two. The
// method is that of Quake 3's CM_TraceThroughBrush: push each plane out by the box's extent, then
// keep the latest entry and the earliest exit.
#pragma once

#include <limits>

#include "trace/space.hpp"

namespace bspforge::trace {

// A box stops this far short of a surface, so that rounding never puts it inside and seams do not
// catch it. Quake 3's SURFACE_CLIP_EPSILON has the same purpose.
constexpr double kSkin = 1.0 / 32;

struct Move {
  Vector start, end;  // of the box's centre
  Vector half;        // half of its size
};

class ConvexTrace {
 public:
  explicit ConvexTrace(const Move& move) : move_(move) {}

  // The shape is behind this plane, whose normal has length 1. False if the box stays in front.
  bool reaches(const Vector& normal, double distance) {
    for (int axis = 0; axis < 3; ++axis) distance += std::abs(normal[axis]) * move_.half[axis];
    const double before = dot(normal, move_.start) - distance;
    const double after = dot(normal, move_.end) - distance;
    if (before <= 0) {
      if (after > 0) leave_ = std::min(leave_, before / (before - after));
      return true;
    }
    // A move parallel to the plane may come closer to it by a rounding error, which is not a hit.
    const bool is_along = after > 1e-6 && after > before - 1e-9;
    if (after >= kSkin || after >= before || is_along) return false;
    const double enter = (before - kSkin) / (before - after);
    if (enter > enter_) {
      enter_ = enter;
      normal_ = normal;
    }
    return true;
  }

  // These hold once the box reaches every plane.
  bool hits() const { return enter_ <= leave_; }
  double fraction() const { return std::max(enter_, 0.0); }
  const Vector& normal() const { return normal_; }  // zero if the box starts inside

 private:
  const Move& move_;
  double enter_ = -std::numeric_limits<double>::infinity(), leave_ = 1;
  Vector normal_{};
};

}  // namespace bspforge::trace
