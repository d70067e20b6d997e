// Parts the segs of a convex leaf so that every subsector holds one sector.
#pragma once

#include <span>
#include <vector>

#include "nodes/edge.hpp"
#include "survey/homes.hpp"

namespace bspforge {

// A seg before it is numbered.
struct Piece {
  Side side;
  Line line;            // the whole side
  Point from, to;       // rounded
  int32_t sector;       // its sidedef's
  int32_t home;         // the one that its leaf should be found in
  bool hidden = false;  // the mapper wants no seg for it
  Vec middle = {};      // not rounded
  bool closes = false;  // its floor would leak without it, however short it is

  // Too short to survive rounding.
  bool is_crumb() const { return from == to; }

  // The others have only steered the partitions.
  bool is_drawn() const { return !hidden && (closes || !is_crumb()); }
};

// The segs of a leaf, clockwise, with their ends rounded to `grain`.
void collect_pieces(const Map& map, Edges edges, const Homes& homes, int32_t grain,
                    std::vector<Piece>& pieces);

// Lets the pieces of mixable sectors pass for one sector: that of the longest real wall among them.
void mix_sectors(const Map& map, std::vector<Piece>& pieces);

struct Offcut {
  Line partition;
  std::vector<Piece> pieces;  // those behind the partition, all of one home
};

// If the pieces belong in several sectors, which takes an unclosed one, removes each run of
// neighbours but those of the longest, behind the chord that spans it. Chords keep to `grain`, and
// pieces may pass them by `slack` units.
std::vector<Offcut> cut_off_other_homes(std::vector<Piece>& pieces, int32_t grain, double slack);

// Removes the pieces that name another sector than their home. Each goes behind its own line, where
// the leaf has no area: it is drawn as its sidedef says, but no thing is ever found in it.
std::vector<Offcut> cut_off_strangers(std::vector<Piece>& pieces);

// Sorts the drawn pieces clockwise, and removes each that overlaps the one before: a loop has room
// for only one of them.
std::vector<Offcut> cut_off_overlaps(std::vector<Piece>& pieces);

}  // namespace bspforge
