#include "survey/squares.hpp"

namespace bspforge {
namespace {

constexpr size_t kSquaresPerTask = 1024;

Point clamped(int64_t x, int64_t y) {
  const auto fixed = [](int64_t v) {
    return int32_t(std::clamp<int64_t>(v, -32768, 32767)) * kUnit;
  };
  return {fixed(x), fixed(y)};
}

template <typename Wanted>
int32_t line_through(const Map& map, const LineIndex& index, const Square& square, Wanted wanted) {
  const int64_t x = square.x, y = square.y, radius = square.radius;
  const Box box{clamped(x - radius, y - radius), clamped(x + radius, y + radius)};
  const Box inside{box.low + Point{1, 1}, box.high - Point{1, 1}};
  int32_t found = kNone;
  index.search([&](const Box& other) { return found == kNone && inside.touches(other); },
               [&](int32_t i) {
                 if (wanted(i) && passes_through(map.linedefs[i].line, box)) found = i;
               });
  return found;
}

}  // namespace

bool is_clear(const Map& map, const LineIndex& index, const Square& square) {
  return line_through(map, index, square, [](int32_t) { return true; }) == kNone;
}

std::vector<int32_t> lines_through(const Map& map, std::span<const Square> squares,
                                   std::span<const uint8_t> wanted, const Pool& pool) {
  const LineIndex index(map);
  std::vector<int32_t> lines;
  for (const Square& square : squares) {
    pool.throw_if_closed();
    lines.push_back(line_through(
        map, index, square, [&](int32_t i) { return size_t(i) < wanted.size() && wanted[i]; }));
  }
  return lines;
}

std::vector<int32_t> certain_sectors(const Map& map, std::span<const Square> squares, Pool& pool) {
  const Survey survey(map, pool);
  const LineIndex index(map);
  std::vector<int32_t> sectors(squares.size(), kNone);
  pool.for_ranges(squares.size(), kSquaresPerTask, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      pool.throw_if_closed();
      const Square& square = squares[i];
      const Point centre = clamped(square.x, square.y);
      if (in_units(centre) != Point{square.x, square.y}) continue;
      if (!is_clear(map, index, square)) continue;
      const Side side = side_to_the_west(map, index, centre);
      if (side != kNone && !survey.faces.ambiguous[side])
        sectors[i] = survey.faces.floor_sector[side];
    }
  });
  return sectors;
}

}  // namespace bspforge
