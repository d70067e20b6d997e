#include "reject/distance.hpp"

#include "reject/matrix.hpp"
#include "survey/line_index.hpp"

namespace bspforge {
namespace {

bool is_within(Point p, const Line& line, int32_t distance) {
  const int64_t along = dot(p - line.from, line.delta), squared = dot(line.delta, line.delta);
  if (0 < along && along < squared) {
    return std::abs(line.side(to_vec(p))) < distance * length(line.delta);
  }
  return length(p - (along <= 0 ? line.from : line.to())) < distance;
}

}  // namespace

std::vector<uint8_t> far_apart(const Map& map, int32_t distance, Pool& pool) {
  distance = std::min(distance, 100'000);  // more than any two points are apart
  const LineIndex index(map);
  Matrix close(map.sector_count);
  for (int32_t sector = 0; sector < map.sector_count; ++sector) close.set(sector, sector);
  pool.for_ranges(map.linedefs.size(), 64, [&](size_t begin, size_t end) {
    for (const Linedef& a : std::span(map.linedefs).subspan(begin, end - begin)) {
      if (!a.is_border()) continue;
      close.set(a.sector[0], a.sector[1]);
      const Box box = in_units(box_of(a.line));
      const Box reach{box.low - Point{distance, distance}, box.high + Point{distance, distance}};
      // Each pair comes up in both orders, so the ends of one line are enough.
      index.search([&](const Box& other) { return reach.touches(in_units(other)); },
                   [&](int32_t number) {
                     const Linedef& b = map.linedefs[number];
                     if (!b.is_border()) return;
                     if (!is_within(b.line.from, a.line, distance) &&
                         !is_within(b.line.to(), a.line, distance))
                       return;
                     for (int k = 0; k < 4; ++k) close.set(a.sector[k & 1], b.sector[k >> 1]);
                   });
    }
  });
  close.mirror();
  close.invert();
  return close.packed();
}

}  // namespace bspforge
