// A bounding-volume hierarchy, halved at the median so that its depth is logarithmic.
#pragma once

#include <cstddef>
#include <vector>

#include "trace/space.hpp"

namespace bspforge::trace {

class Hierarchy {
 public:
  struct Item {
    Bounds bounds;  // finite
    size_t id;
  };

  Hierarchy() = default;
  explicit Hierarchy(std::vector<Item> items) {
    if (!items.empty()) build(items.data(), items.data() + items.size());
  }

  const Bounds* bounds() const { return nodes_.empty() ? nullptr : &nodes_[0].item.bounds; }

  // Calls is_wanted(id) for the items that meet `bounds`, until it returns true. Returns the number
  // of nodes visited.
  template <typename Test>
  size_t search(const Bounds& bounds, Test is_wanted) const {
    size_t steps = 0;
    for (size_t i = 0; i < nodes_.size(); ++steps) {
      const Node& node = nodes_[i];
      const bool meets = node.item.bounds.meets(bounds);
      if (meets && node.after == i + 1 && is_wanted(node.item.id)) break;
      i = meets ? i + 1 : node.after;
    }
    return steps;
  }

  template <typename Visit>
  void each_meeting(const Bounds& bounds, Visit visit) const {
    search(bounds, [&](size_t id) { return visit(id), false; });
  }

 private:
  struct Node {
    Item item;     // only a leaf's id counts
    size_t after;  // the first node past its descendants
  };

  void build(Item* first, Item* last) {
    const size_t index = nodes_.size();
    nodes_.push_back({*first, 0});
    if (last - first > 1) {
      Bounds corners{first->bounds.low, first->bounds.low};
      for (const Item* item = first; item != last; ++item) {
        nodes_[index].item.bounds.add(item->bounds);
        corners.add({item->bounds.low, item->bounds.low});
      }
      const Vector spread = minus(corners.high, corners.low);
      const auto axis = std::max_element(spread.begin(), spread.end()) - spread.begin();
      Item* middle = first + (last - first) / 2;
      std::nth_element(first, middle, last, [axis](const Item& a, const Item& b) {
        return a.bounds.low[axis] < b.bounds.low[axis];
      });
      build(first, middle);
      build(middle, last);
    }
    nodes_[index].after = nodes_.size();
  }

  std::vector<Node> nodes_;
};

}  // namespace bspforge::trace
