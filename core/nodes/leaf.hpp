// Divides the segs of a convex leaf so that every subsector holds one sector.
#pragma once

#include <span>
#include <vector>

#include "nodes/edge.hpp"
#include "survey/floor_sectors.hpp"

namespace bspforge {

// A seg before it is numbered.
struct Piece {
  Side side;
  Line line;       // the whole side
  Point from, to;  // rounded
  int32_t sector;  // its sidedef's
  // The sector that a thing in front of it should stand in; see FloorSectors.
  int32_t floor_sector;
  bool hidden = false;  // the mapper wants no seg for it
  Vec middle = {};      // not rounded
  bool closes = false;  // its floor would leak without it, however short it is

  // Too short to survive rounding.
  bool rounds_to_point() const { return from == to; }

  // A piece that is not drawn has still influenced the choice of partitions.
  bool is_drawn() const { return !hidden && (closes || !rounds_to_point()); }
};

// The segs of a leaf, clockwise, with their ends rounded to `grid_step`.
void collect_pieces(const Map& map, Edges edges, const FloorSectors& floor_sectors,
                    int32_t grid_step, std::vector<Piece>& pieces);

// Gives all pieces of mixable sectors one sector: that of the longest real wall among them.
void mix_sectors(const Map& map, std::vector<Piece>& pieces);

// Pieces that are moved out of a leaf, behind an extra partition.
struct LeafPart {
  Line partition;
  std::vector<Piece> pieces;  // those behind the partition, which all have the same floor sector
};

// A convex leaf has several floor sectors only if some sector is unclosed. This keeps the sector of
// the longest run of neighbouring pieces, and moves each other run behind the chord that joins its
// ends. Chords end on multiples of `grid_step`, and pieces may cross them by `slack` units.
std::vector<LeafPart> cut_off_other_sectors(std::vector<Piece>& pieces, int32_t grid_step,
                                            double slack);

// Removes the pieces whose sidedef's sector is not their floor sector. Each goes behind its own
// line, where the leaf has no area: it is drawn as its sidedef says, but no thing is ever found in
// it.
std::vector<LeafPart> cut_off_mismatched(std::vector<Piece>& pieces);

// Sorts the drawn pieces clockwise, and removes each that overlaps the one before: a loop has room
// for only one of them.
std::vector<LeafPart> cut_off_overlaps(std::vector<Piece>& pieces);

}  // namespace bspforge
