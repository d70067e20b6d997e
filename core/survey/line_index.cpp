#include "survey/line_index.hpp"

#include <tuple>

namespace bspforge {

LineIndex::LineIndex(const Map& map) {
  std::vector<Node> leaves;
  for (int32_t i = 0; i < map.linedef_count(); ++i) {
    const Linedef& linedef = map.linedefs[i];
    if (linedef.has_length() && linedef.has_sides()) leaves.push_back({box_of(linedef.line), i, 0});
  }
  nodes_.reserve(2 * leaves.size());
  if (!leaves.empty()) build(leaves.data(), leaves.data() + leaves.size());
}

void LineIndex::build(Node* first, Node* last) {
  const size_t at = nodes_.size();
  nodes_.push_back(*first);
  if (last - first > 1) {
    Box box;
    for (const Node* leaf = first; leaf != last; ++leaf) box.add(leaf->box);
    const Point size = box.high - box.low;
    const auto axis = size.x >= size.y ? &Point::x : &Point::y;
    const auto key = [axis](const Node& n) {
      return std::tuple(n.box.low.*axis + n.box.high.*axis, n.linedef);
    };
    Node* middle = first + (last - first) / 2;
    std::nth_element(first, middle, last,
                     [&](const Node& a, const Node& b) { return key(a) > key(b); });
    nodes_[at] = {box, kNone, 0};
    build(first, middle);
    build(middle, last);
  }
  nodes_[at].after = uint32_t(nodes_.size());
}

}  // namespace bspforge
