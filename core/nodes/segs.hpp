// Nodes other than GL: a subsector is the list of its segs, which need not enclose it.
#pragma once

#include <unordered_map>

#include "nodes/leaf.hpp"
#include "nodes/tree.hpp"

namespace bspforge {

class Segs {
 public:
  Segs(const Map& map, const Finish& finish, Tree& tree)
      : map_(map), finish_(finish), tree_(tree) {}

  // Adds a subsector, whose first piece names its sector even if it is not drawn. Returns its box.
  Box add(std::span<const Piece> pieces);

  // A seg without length closes no floor. So each that must takes a step from its neighbour.
  void finish();

 private:
  struct Closer {
    size_t seg;
    Point at;
    std::array<Point, 2> steps;  // the points before and after `at`, the nearer to its cell first
  };

  Closer closer_for(const Piece& piece) const;
  void set_ends(Tree::Seg& seg, Point from, Point to);
  int32_t vertex(int32_t linedef, Point at);
  Point position(const Tree::Seg& seg, int32_t vertex) const;

  const Map& map_;
  const Finish finish_;
  Tree& tree_;
  std::unordered_map<uint64_t, int32_t> added_;
  std::vector<Closer> closers_;
};

}  // namespace bspforge
