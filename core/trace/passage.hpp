// A box's move against one convex shape, given as the planes that could separate the two.
#pragma once

#include <limits>

#include "trace/space.hpp"

namespace bspforge::trace {

// A box stops this far short, so that rounding never puts it inside and seams do not catch it.
constexpr double kSkin = 1.0 / 32;

struct Move {
  Vector start, end, half;
};

class Passage {
 public:
  explicit Passage(const Move& move) : move_(move) {}

  // The shape is behind this plane, whose normal has length 1. False if the box stays in front.
  bool reaches(const Vector& normal, double distance) {
    for (int axis = 0; axis < 3; ++axis) distance += std::abs(normal[axis]) * move_.half[axis];
    const double before = dot(normal, move_.start) - distance;
    const double after = dot(normal, move_.end) - distance;
    if (before <= 0) {
      if (after > 0) leave_ = std::min(leave_, before / (before - after));
      return true;
    }
    // A move along the plane may near it by a rounding error.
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
