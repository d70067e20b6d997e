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
                             int32_t grid_step, double slack) {
  const Line chord{run.front().from, run.back().to - run.front().from};
  if (in_line(run.front(), run.back()) || chord.delta == Point{}) return std::nullopt;
  if (!is_on_grid(chord.from, grid_step) || !is_on_grid(chord.delta, grid_step))
    return std::nullopt;
  const bool rounded = run.front().line.side(chord.from) || run.back().line.side(chord.to());
  if (rounded && slack == 0) return std::nullopt;
  const double rounding = slack * length(chord.delta) * kUnit * kUnit;
  const auto behind = [&](const Piece& piece) {
    return piece.floor_sector != run[0].floor_sector &&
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
std::vector<LeafPart> runs_of(const std::vector<Piece>& pieces, Together together) {
  std::vector<LeafPart> runs;
  for (const Piece& piece : pieces) {
    if (runs.empty() || !together(runs.back().pieces.back(), piece))
      runs.push_back({piece.line, {}});
    runs.back().pieces.push_back(piece);
  }
  return runs;
}

}  // namespace

void collect_pieces(const Map& map, Edges edges, const FloorSectors& floor_sectors,
                    int32_t grid_step, std::vector<Piece>& pieces) {
  pieces.clear();
  for (const Edge& edge : edges) {
    for_each_seg(edge, [&](Side side, Vec from, Vec to) {
      const Line line = map.line_of(side);
      const Vec middle{(from.x + to.x) / 2, (from.y + to.y) / 2};
      pieces.push_back({side, line, snap(line, from, grid_step), snap(line, to, grid_step),
                        map.sector_of(side), floor_sectors.of(side, middle), !map.is_drawn(side),
                        middle});
    });
  }
  std::sort(pieces.begin(), pieces.end(), clockwise);
}

void mix_sectors(const Map& map, std::vector<Piece>& pieces) {
  const auto rank = [&](const Piece& p) {
    return std::tuple(bool(map.mixable[p.sector]), p.is_drawn(), p.sector == p.floor_sector,
                      dot(p.to - p.from, p.to - p.from));
  };
  const Piece lead = *std::ranges::max_element(pieces, {}, rank);
  for (Piece& piece : pieces) {
    if (map.mixable[piece.sector]) piece.sector = piece.floor_sector = lead.sector;
  }
}

std::vector<LeafPart> cut_off_other_sectors(std::vector<Piece>& pieces, int32_t grid_step,
                                            double slack) {
  const auto same_floor_sector = [](const Piece& a, const Piece& b) {
    return a.floor_sector == b.floor_sector;
  };
  const auto change =
      std::adjacent_find(pieces.begin(), pieces.end(), std::not_fn(same_floor_sector));
  if (change == pieces.end()) return {};
  std::rotate(pieces.begin(), change + 1, pieces.end());  // now no run wraps around

  std::vector<LeafPart> runs = runs_of(pieces, same_floor_sector);
  const auto shorter = [](const LeafPart& a, const LeafPart& b) {
    return length_of(a.pieces) < length_of(b.pieces);
  };
  const int32_t kept = std::max_element(runs.begin(), runs.end(), shorter)->pieces[0].floor_sector;
  std::vector<LeafPart> parts;
  for (LeafPart& run : runs) {
    if (run.pieces[0].floor_sector == kept) continue;
    if (const std::optional<Line> chord = chord_of(run.pieces, pieces, grid_step, slack)) {
      parts.push_back({*chord, std::move(run.pieces)});
    } else {
      std::ranges::move(runs_of(run.pieces, in_line), std::back_inserter(parts));
    }
  }
  std::erase_if(pieces, [&](const Piece& piece) { return piece.floor_sector != kept; });
  return parts;
}

std::vector<LeafPart> cut_off_mismatched(std::vector<Piece>& pieces) {
  std::vector<Piece> mismatched;
  std::copy_if(
      pieces.begin(), pieces.end(), std::back_inserter(mismatched),
      [](const Piece& piece) { return piece.sector != piece.floor_sector && piece.is_drawn(); });
  std::erase_if(pieces, [](const Piece& piece) { return piece.sector != piece.floor_sector; });
  return runs_of(mismatched, [](const Piece& a, const Piece& b) {
    return a.sector == b.sector && in_line(a, b);
  });
}

std::vector<LeafPart> cut_off_overlaps(std::vector<Piece>& pieces) {
  std::ranges::sort(pieces, clockwise);
  std::vector<Piece> kept;
  std::vector<LeafPart> parts;
  for (const Piece& piece : pieces) {
    if (!piece.is_drawn()) continue;
    if (kept.empty() || !in_line(kept.back(), piece) ||
        dot(piece.from - kept.back().to, piece.line.delta) >= 0) {
      kept.push_back(piece);
    } else {
      parts.push_back({piece.line, {piece}});
    }
  }
  pieces = std::move(kept);
  return parts;
}

}  // namespace bspforge
