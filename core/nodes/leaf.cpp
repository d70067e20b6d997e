#include "nodes/leaf.hpp"

#include <functional>
#include <iterator>
#include <optional>
#include <tuple>

#include "nodes/rounding.hpp"

namespace bspforge {
namespace {

double length_of(const std::vector<Piece>& pieces) {
  double sum = 0;
  for (const Piece& piece : pieces) sum += length(piece.to - piece.from);
  return sum;
}

bool in_line(const Piece& a, const Piece& b) {
  return compare_angles(a.line.delta, b.line.delta) == 0;
}

// The line across the ends of a bent run, unless overlapping lines put other pieces behind it.
std::optional<Line> chord_of(const std::vector<Piece>& run, const std::vector<Piece>& all,
                             int32_t grain, double slack) {
  const Line chord{run.front().from, run.back().to - run.front().from};
  if (in_line(run.front(), run.back()) || chord.delta == Point{}) return std::nullopt;
  if (!is_on_grain(chord.from, grain) || !is_on_grain(chord.delta, grain)) return std::nullopt;
  const bool rounded = run.front().line.side(chord.from) || run.back().line.side(chord.to());
  if (rounded && slack == 0) return std::nullopt;
  const double rounding = slack * length(chord.delta) * kUnit * kUnit;
  const auto behind = [&](const Piece& piece) {
    return piece.home != run[0].home &&
           std::min(chord.side(piece.from), chord.side(piece.to)) < -rounding;
  };
  const auto in_front = [&](const Piece& piece) {
    return std::max(chord.side(piece.from), chord.side(piece.to)) > rounding;
  };
  if (std::ranges::any_of(all, behind) || std::ranges::any_of(run, in_front)) return std::nullopt;
  return chord;
}

bool clockwise(const Piece& a, const Piece& b) {
  if (const auto order = compare_angles(a.line.delta, b.line.delta); order != 0) return order > 0;
  const auto key = [](const Piece& p) {
    return std::tuple(points_up(p.line.delta) ? p.from.y : -p.from.y,
                      p.line.delta.x > 0 ? p.from.x : -p.from.x, p.side);
  };
  return key(a) < key(b);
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

void collect_pieces(const Map& map, Edges edges, const Homes& homes, int32_t grain,
                    std::vector<Piece>& pieces) {
  pieces.clear();
  for (const Edge& edge : edges) {
    for_each_seg(edge, [&](Side side, Vec from, Vec to) {
      const Line line = map.line_of(side);
      const Vec middle{(from.x + to.x) / 2, (from.y + to.y) / 2};
      pieces.push_back({side, line, snap(line, from, grain), snap(line, to, grain),
                        map.sector_of(side), homes.of(side, middle), !map.is_drawn(side), middle});
    });
  }
  std::sort(pieces.begin(), pieces.end(), clockwise);
}

void mix_sectors(const Map& map, std::vector<Piece>& pieces) {
  const auto rank = [&](const Piece& p) {
    return std::tuple(bool(map.mixable[p.sector]), p.is_drawn(), p.sector == p.home,
                      dot(p.to - p.from, p.to - p.from));
  };
  const Piece lead = *std::ranges::max_element(pieces, {}, rank);
  for (Piece& piece : pieces) {
    if (map.mixable[piece.sector]) piece.sector = piece.home = lead.sector;
  }
}

std::vector<Offcut> cut_off_other_homes(std::vector<Piece>& pieces, int32_t grain, double slack) {
  const auto same_home = [](const Piece& a, const Piece& b) { return a.home == b.home; };
  const auto change = std::adjacent_find(pieces.begin(), pieces.end(), std::not_fn(same_home));
  if (change == pieces.end()) return {};
  std::rotate(pieces.begin(), change + 1, pieces.end());  // now no run wraps around

  std::vector<Offcut> runs = runs_of(pieces, same_home);
  const auto shorter = [](const Offcut& a, const Offcut& b) {
    return length_of(a.pieces) < length_of(b.pieces);
  };
  const int32_t kept = std::max_element(runs.begin(), runs.end(), shorter)->pieces[0].home;
  std::vector<Offcut> offcuts;
  for (Offcut& run : runs) {
    if (run.pieces[0].home == kept) continue;
    if (const std::optional<Line> chord = chord_of(run.pieces, pieces, grain, slack)) {
      offcuts.push_back({*chord, std::move(run.pieces)});
    } else {
      std::ranges::move(runs_of(run.pieces, in_line), std::back_inserter(offcuts));
    }
  }
  std::erase_if(pieces, [&](const Piece& piece) { return piece.home != kept; });
  return offcuts;
}

std::vector<Offcut> cut_off_strangers(std::vector<Piece>& pieces) {
  std::vector<Piece> strangers;
  std::copy_if(pieces.begin(), pieces.end(), std::back_inserter(strangers),
               [](const Piece& piece) { return piece.sector != piece.home && piece.is_drawn(); });
  std::erase_if(pieces, [](const Piece& piece) { return piece.sector != piece.home; });
  return runs_of(strangers, [](const Piece& a, const Piece& b) {
    return a.sector == b.sector && in_line(a, b);
  });
}

std::vector<Offcut> cut_off_overlaps(std::vector<Piece>& pieces) {
  std::ranges::sort(pieces, clockwise);
  std::vector<Piece> kept;
  std::vector<Offcut> offcuts;
  for (const Piece& piece : pieces) {
    if (!piece.is_drawn()) continue;
    if (kept.empty() || !in_line(kept.back(), piece) ||
        dot(piece.from - kept.back().to, piece.line.delta) >= 0) {
      kept.push_back(piece);
    } else {
      offcuts.push_back({piece.line, {piece}});
    }
  }
  pieces = std::move(kept);
  return offcuts;
}

}  // namespace bspforge
