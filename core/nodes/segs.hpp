// Nodes other than GL: a subsector is the list of its segs, which need not enclose it.
#pragma once

#include <unordered_map>

#include "nodes/emit.hpp"
#include "nodes/leaf.hpp"

namespace bspforge {

class Segs {
 public:
  Segs(const Map& map, const NodeOutput& output, Tree& tree)
      : map_(map), output_(output), tree_(tree) {}

  // Adds a subsector and returns its box. The first piece always gets a seg, even if it is not
  // drawn, because the engine takes the subsector's sector from it.
  Box add(std::span<const Piece> pieces);

  // A seg of zero length cannot stop a floor from leaking. So each seg that is needed for that
  // (Piece::closes) is lengthened by one grid step, which its neighbour on the linedef gives up.
  void finish();

 private:
  // A seg of zero length that finish() lengthens.
  struct ClosingSeg {
    size_t seg;
    Point at;
    std::array<Point, 2> steps;  // the points before and after `at`, the nearer to its cell first
  };

  ClosingSeg closing_seg_for(const Piece& piece) const;
  void set_ends(Tree::Seg& seg, Point from, Point to);
  int32_t vertex(int32_t linedef, Point at);
  Point position(const Tree::Seg& seg, int32_t vertex) const;

  const Map& map_;
  const NodeOutput output_;
  Tree& tree_;
  std::unordered_map<uint64_t, int32_t> added_;
  std::vector<ClosingSeg> closing_segs_;
};

}  // namespace bspforge
