// Traces an axis-aligned box against convex solids and two-sided triangles.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "trace/convex_trace.hpp"
#include "trace/hierarchy.hpp"

namespace bspforge::trace {

class Collider {
 public:
  using Hit = std::pair<double, Vector>;  // the fraction of the move that is free, and a normal

  // `planes` has four numbers for each plane, and `triangles` nine for each triangle. Solid i has
  // the planes from starts[i] up to starts[i + 1]. Shapes that are not finite are left out.
  Collider(std::span<const float> planes, std::span<const int32_t> starts,
           std::span<const float> triangles);

  // A move that starts inside a shape, or is not finite, stops at once with a zero normal.
  std::optional<Hit> trace(const Vector& start, const Vector& end, const Vector& half) const;
  // The first shape that a box touches. Triangles are numbered after the solids.
  std::optional<size_t> touched(const Vector& centre, const Vector& half) const;
  std::optional<double> bottom() const;

 private:
  struct Plane {
    Vector normal;
    double distance;
  };
  using Triangle = std::array<Vector, 3>;

  std::span<const Plane> planes_of(size_t solid) const;
  std::optional<Bounds> bounds_of(size_t solid) const;
  static bool reaches(ConvexTrace& sweep, const Triangle& triangle);
  template <typename Visit>
  void each_hit(const Move& move, Visit visit) const;

  std::vector<Plane> planes_;
  std::vector<int32_t> starts_;
  size_t solid_count_;
  std::vector<Triangle> triangles_;
  Hierarchy hierarchy_;
};

}  // namespace bspforge::trace
