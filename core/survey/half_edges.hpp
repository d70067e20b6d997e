// The sides that leave each vertex, in order of angle: the map as a half-edge graph.
#pragma once

#include <span>
#include <vector>

#include "base/map.hpp"

namespace bspforge {

// Vertices at one position count as one. Every linedef with a length and a sidedef gives both its
// sides, whether or not each has a sidedef.
class HalfEdges {
 public:
  explicit HalfEdges(const Map& map);

  size_t size() const { return starts_.size() - 1; }

  // Anticlockwise. A side's sector lies clockwise from it, between it and the side before.
  std::span<const Side> operator[](size_t vertex) const {
    return {sides_.data() + starts_[vertex], sides_.data() + starts_[vertex + 1]};
  }

  std::span<const Side> all() const { return sides_; }

  // The side that follows this one around the face on its right.
  Side next(Side side) const { return next_[side]; }

 private:
  std::vector<Side> sides_, next_;
  std::vector<size_t> starts_;
};

}  // namespace bspforge
