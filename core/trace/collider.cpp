#include "trace/collider.hpp"

#include <stdexcept>

namespace bspforge::trace {
namespace {

constexpr double kNoBound = 1e9;  // the bound of a solid that has no plane on that side
constexpr Vector kAxes[] = {{0, 0, 1}, {1, 0, 0}, {0, 1, 0}};

Vector read(const float* numbers) { return {numbers[0], numbers[1], numbers[2]}; }

}  // namespace

Collider::Collider(std::span<const float> planes, std::span<const int32_t> starts,
                   std::span<const float> triangles)
    : starts_(starts.begin(), starts.end()), solid_count_(starts.empty() ? 0 : starts.size() - 1) {
  for (size_t i = 0; i + 4 <= planes.size(); i += 4) {
    const Vector normal = read(&planes[i]);
    const double length = std::sqrt(dot(normal, normal));
    planes_.push_back({scaled(normal, 1 / length), planes[i + 3] / length});
  }
  const auto is_plane = [&](int32_t start) { return size_t(start) <= planes_.size(); };
  if (!std::is_sorted(starts.begin(), starts.end()) ||
      !std::all_of(starts.begin(), starts.end(), is_plane)) {
    throw std::out_of_range("no such plane");
  }
  std::vector<Hierarchy::Item> items;
  for (size_t solid = 0; solid < solid_count_; ++solid) {
    if (const auto bounds = bounds_of(solid)) items.push_back({*bounds, solid});
  }
  for (size_t i = 0; i + 9 <= triangles.size(); i += 9) {
    const Vector a = read(&triangles[i]), b = read(&triangles[i + 3]), c = read(&triangles[i + 6]);
    triangles_.push_back({a, b, c});
    if (!is_finite(a) || !is_finite(b) || !is_finite(c)) continue;
    Bounds bounds{a, a};
    bounds.add({b, b});
    bounds.add({c, c});
    items.push_back({bounds, solid_count_ + i / 9});
  }
  hierarchy_ = Hierarchy(std::move(items));
}

std::span<const Collider::Plane> Collider::planes_of(size_t solid) const {
  return std::span(planes_).subspan(starts_[solid], starts_[solid + 1] - starts_[solid]);
}

std::optional<Bounds> Collider::bounds_of(size_t solid) const {
  if (planes_of(solid).empty()) return {};
  Bounds bounds{{-kNoBound, -kNoBound, -kNoBound}, {kNoBound, kNoBound, kNoBound}};
  for (const auto& [normal, distance] : planes_of(solid)) {
    if (!is_finite(normal) || !std::isfinite(distance)) return {};
    for (int axis = 0; axis < 3; ++axis) {
      if (normal[axis] == 1) bounds.high[axis] = std::min(bounds.high[axis], distance);
      if (normal[axis] == -1) bounds.low[axis] = std::max(bounds.low[axis], -distance);
    }
  }
  if (!bounds.meets(bounds)) return {};  // inside out
  return bounds;
}

// If a box and a triangle are apart, then one of thirteen axes separates them.
bool Collider::reaches(ConvexTrace& sweep, const Triangle& triangle) {
  const auto& [a, b, c] = triangle;
  const auto overlaps_on = [&](const Vector& direction) {
    const double length = std::sqrt(dot(direction, direction));
    if (length < 1e-12) return true;
    const Vector axis = scaled(direction, 1 / length);
    const auto [low, high] =
        std::minmax({dot(axis, triangle[0]), dot(axis, triangle[1]), dot(axis, triangle[2])});
    return sweep.reaches(axis, high) && sweep.reaches(scaled(axis, -1), -low);
  };
  if (!overlaps_on(cross(minus(b, a), minus(c, a)))) return false;
  for (const Vector& axis : kAxes) {
    for (const Vector& direction :
         {axis, cross(axis, minus(b, a)), cross(axis, minus(c, b)), cross(axis, minus(a, c))}) {
      if (!overlaps_on(direction)) return false;
    }
  }
  return true;
}

template <typename Visit>
void Collider::each_hit(const Move& move, Visit visit) const {
  Bounds swept{move.start, move.start};
  swept.add({move.end, move.end});
  for (int axis = 0; axis < 3; ++axis) {
    swept.low[axis] -= move.half[axis] + kSkin;
    swept.high[axis] += move.half[axis] + kSkin;
  }
  hierarchy_.each_meeting(swept, [&](size_t shape) {
    ConvexTrace sweep(move);
    if (shape < solid_count_) {
      for (const Plane& plane : planes_of(shape)) {
        if (!sweep.reaches(plane.normal, plane.distance)) return;
      }
    } else if (!reaches(sweep, triangles_[shape - solid_count_])) {
      return;
    }
    if (sweep.hits()) visit(shape, sweep);
  });
}

std::optional<Collider::Hit> Collider::trace(const Vector& start, const Vector& end,
                                             const Vector& half) const {
  if (!is_finite(start) || !is_finite(end) || !is_finite(half)) return Hit{};
  std::optional<Hit> first;
  each_hit({start, end, half}, [&](size_t, const ConvexTrace& sweep) {
    const Hit hit{sweep.fraction(), sweep.normal()};
    if (!first || hit.first < first->first || hit == Hit{}) first = hit;
  });
  return first;
}

std::optional<size_t> Collider::touched(const Vector& centre, const Vector& half) const {
  if (!is_finite(centre) || !is_finite(half)) return {};
  std::optional<size_t> first;
  each_hit({centre, centre, half}, [&](size_t shape, const ConvexTrace&) {
    first = std::min(shape, first.value_or(shape));
  });
  return first;
}

std::optional<double> Collider::bottom() const {
  if (const Bounds* bounds = hierarchy_.bounds()) return bounds->low[2];
  return {};
}

}  // namespace bspforge::trace
