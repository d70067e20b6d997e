// A bounding-box hierarchy over a map's linedefs.
#pragma once

#include <span>
#include <vector>

#include "base/map.hpp"

namespace bspforge {

// Where some lines lie. Each runs from a point in `lower` to one in `upper`, which for long
// slanting lines says much more than the box around them does.
struct Extent : Box {
  Box lower, upper;

  // Whether all lie strictly on one side of an infinite line.
  bool is_beside(const Line& line) const;

  // Bounds, in map units, on where those that reach this height cross it.
  std::pair<double, double> x_range_at(int32_t y) const;
};

class LineIndex {
 public:
  // Holds the linedefs that have a length and a side.
  explicit LineIndex(const Map& map);

  // Calls visit(linedef) for each linedef whose Extent passes `wanted`, mostly eastern ones first.
  template <typename Wanted, typename Visit>
  void search(Wanted wanted, Visit visit) const {
    search_from(0, wanted, visit);
  }

  // Calls search_later(linedef, search) for each linedef. That `search` is as above, but covers
  // only the linedefs that come after this one, so each pair is met once.
  template <typename SearchLater>
  void for_each_with_later(SearchLater search_later) const {
    for (size_t at = 0; at < nodes_.size(); ++at) {
      if (nodes_[at].linedef == kNone) continue;
      search_later(nodes_[at].linedef,
                   [&](auto wanted, auto visit) { search_from(at + 1, wanted, visit); });
    }
  }

 private:
  struct Node {
    Extent extent;
    int32_t linedef;  // kNone in an inner node
    uint32_t after;   // the next node, in preorder, that is not below this one
  };
  struct Leaf {
    uint32_t place;  // on a Z-order curve
    int32_t linedef;
  };

  template <typename Wanted, typename Visit>
  void search_from(size_t at, Wanted wanted, Visit visit) const {
    while (at < nodes_.size()) {
      const Node& node = nodes_[at];
      if (!wanted(node.extent)) {
        at = node.after;
        continue;
      }
      if (node.linedef != kNone) visit(node.linedef);
      ++at;
    }
  }

  void build(const Map& map, std::span<const Leaf> leaves);

  std::vector<Node> nodes_;
};

}  // namespace bspforge
