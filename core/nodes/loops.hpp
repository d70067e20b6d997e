// GL nodes: each subsector is a closed loop of segs, and each seg knows the one beside it.
#pragma once

#include "base/pool.hpp"
#include "nodes/leaf.hpp"
#include "nodes/polygon.hpp"
#include "nodes/tree.hpp"

namespace bspforge {

class Loops {
 public:
  explicit Loops(const Map& map) : map_(map) {}

  // Adds a subsector and returns its box. The pieces must be clockwise; minisegs fill the rest of
  // the floor's outline. If there are no pieces, `lead` gets a seg of zero length, which gives the
  // subsector its sector.
  Box add(const Polygon& floor, std::span<const Piece> pieces, const Piece& lead);

  // Gives the tree its vertices, segs, partners and subsectors.
  void finish(Tree& tree, const Pool& pool) const;

 private:
  // A seg before it is cut at the corners of the neighbouring subsectors.
  struct Stretch {
    Point from, to;
    Line along;
    Side side;  // kNone in a miniseg
  };
  struct Seams;

  bool may_have_partner(const Stretch& stretch) const;
  Seams find_seams(const Pool& pool) const;

  const Map& map_;
  std::vector<Stretch> stretches_;
  std::vector<size_t> ends_;  // of each subsector's stretches
};

}  // namespace bspforge
