#include "nodes/leaf.hpp"

#include <functional>
#include <iterator>
#include <tuple>

#include "nodes/rounding.hpp"

namespace bspforge {
namespace {

double length_of(const std::vector<Piece>& pieces) {
  double sum = 0;
  for (const Piece& piece : pieces) sum += length(piece.to - piece.from);
  return sum;
}

// Groups neighbours for which `together` holds.
template <typename Together>
std::vector<Offcut> runs_of(const std::vector<Piece>& pieces, Together together) {
  std::vector<Offcut> runs;
  for (const Piece& piece : pieces) {
    if (runs.empty() || !together(runs.back().pieces.back(), piece))
      runs.push_back({piece.line, {}});
    runs.back().pieces.push_back(piece);
  }
  return runs;
}

}  // namespace

void collect_pieces(const Map& map, Edges edges, std::span<const int32_t> home,
                    std::vector<Piece>& pieces) {
  pieces.clear();
  for (const Edge& edge : edges) {
    for_each_seg(edge, [&](Side side, Vec from, Vec to) {
      const Line line = map.line_of(side);
      pieces.push_back(
          {side, line, snap(line, from), snap(line, to), map.sector_of(side), home[side]});
    });
  }
  std::sort(pieces.begin(), pieces.end(), [](const Piece& a, const Piece& b) {
    if (const auto order = compare_angles(a.line.delta, b.line.delta); order != 0) return order > 0;
    const auto key = [](const Piece& p) {
      return std::tuple(points_up(p.line.delta) ? p.from.y : -p.from.y,
                        p.line.delta.x > 0 ? p.from.x : -p.from.x, p.side);
    };
    return key(a) < key(b);
  });
}

std::vector<Offcut> cut_off_other_homes(std::vector<Piece>& pieces) {
  const auto same_home = [](const Piece& a, const Piece& b) { return a.home == b.home; };
  const auto change = std::adjacent_find(pieces.begin(), pieces.end(), std::not_fn(same_home));
  if (change == pieces.end()) return {};
  std::rotate(pieces.begin(), change + 1, pieces.end());  // now no run wraps around

  std::vector<Offcut> runs = runs_of(pieces, same_home);
  const auto shorter = [](const Offcut& a, const Offcut& b) {
    return length_of(a.pieces) < length_of(b.pieces);
  };
  const int32_t kept = std::max_element(runs.begin(), runs.end(), shorter)->pieces[0].home;
  std::erase_if(pieces, [&](const Piece& piece) { return piece.home != kept; });
  std::erase_if(runs, [&](const Offcut& run) { return run.pieces[0].home == kept; });
  for (Offcut& run : runs) {
    const Piece &first = run.pieces.front(), &last = run.pieces.back();
    // A straight run keeps its linedef, which unlike its rounded ends is exact.
    const bool straight = compare_angles(first.line.delta, last.line.delta) == 0;
    if (!straight && first.from != last.to) run.partition = {first.from, last.to - first.from};
  }
  return runs;
}

std::vector<Offcut> cut_off_strangers(std::vector<Piece>& pieces) {
  std::vector<Piece> strangers;
  std::copy_if(pieces.begin(), pieces.end(), std::back_inserter(strangers),
               [](const Piece& piece) { return piece.sector != piece.home && !piece.is_crumb(); });
  std::erase_if(pieces, [](const Piece& piece) { return piece.sector != piece.home; });
  return runs_of(strangers, [](const Piece& a, const Piece& b) {
    return a.sector == b.sector && compare_angles(a.line.delta, b.line.delta) == 0;
  });
}

}  // namespace bspforge
