// Axis-aligned boxes with whole coordinates, which doubles hold exactly.
#pragma once

#include <cstdint>
#include <stdexcept>

#include "trace/space.hpp"

namespace bspforge::boxes {

using Box = trace::Bounds;

// The input is past a limit. The text is for the user.
struct TooComplex : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Bounds the time of a job whose cost can grow with the square of its input.
class WorkBudget {
 public:
  void spend(int64_t steps = 1) {
    if ((left_ -= steps) < 0) give_up();
  }
  static void give_up() { throw TooComplex("too many brushes overlap each other to work through"); }

 private:
  int64_t left_ = 1'000'000'000;
};

// Boxes that only touch do not overlap.
inline bool overlap(const Box& a, const Box& b) {
  for (int axis = 0; axis < 3; ++axis) {
    if (a.low[axis] >= b.high[axis] || a.high[axis] <= b.low[axis]) return false;
  }
  return true;
}

inline Box common(Box a, const Box& b) {
  for (int axis = 0; axis < 3; ++axis) {
    a.low[axis] = std::max(a.low[axis], b.low[axis]);
    a.high[axis] = std::min(a.high[axis], b.high[axis]);
  }
  return a;
}

inline bool contains(const Box& a, const Box& b) {
  const Box both = common(a, b);
  return both.low == b.low && both.high == b.high;
}

// The pieces of a box around a cutter that overlaps it: at most six, and disjoint.
struct Pieces {
  Pieces(Box box, const Box& cutter) {
    for (const int axis : {0, 2, 1}) {
      if (box.low[axis] < cutter.low[axis]) {
        (boxes[count++] = box).high[axis] = cutter.low[axis];
        box.low[axis] = cutter.low[axis];
      }
      if (box.high[axis] > cutter.high[axis]) {
        (boxes[count++] = box).low[axis] = cutter.high[axis];
        box.high[axis] = cutter.high[axis];
      }
    }
  }

  const Box* begin() const { return boxes; }
  const Box* end() const { return boxes + count; }

  Box boxes[6];
  int count = 0;
};

}  // namespace bspforge::boxes
