// A bounding-box hierarchy over a map's linedefs.
#pragma once

#include <vector>

#include "base/map.hpp"

namespace bspforge {

class LineIndex {
 public:
  // Holds the linedefs that have a length and a side.
  explicit LineIndex(const Map& map);

  // Calls visit(linedef) for each linedef whose box passes `wanted`, eastern ones first.
  template <typename Wanted, typename Visit>
  void search(Wanted wanted, Visit visit) const {
    for (size_t at = 0; at < nodes_.size();) {
      const Node& node = nodes_[at];
      if (!wanted(node.box)) {
        at = node.after;
        continue;
      }
      if (node.linedef != kNone) visit(node.linedef);
      ++at;
    }
  }

 private:
  struct Node {
    Box box;
    int32_t linedef;  // kNone in an inner node
    uint32_t after;   // the next node, in preorder, that is not below this one
  };
  void build(Node* first, Node* last);

  std::vector<Node> nodes_;
};

}  // namespace bspforge
