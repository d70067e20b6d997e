// Finding the boxes that overlap another.
#pragma once

#include <span>
#include <vector>

#include "boxes/box.hpp"
#include "trace/hierarchy.hpp"

namespace bspforge::boxes {

class Index {
 public:
  Index(std::span<const Box> boxes, WorkBudget& work_budget)
      : boxes_(boxes), work_budget_(work_budget) {
    std::vector<trace::Hierarchy::Item> items;
    for (size_t i = 0; i < boxes.size(); ++i) items.push_back({boxes[i], i});
    hierarchy_ = trace::Hierarchy(std::move(items));
  }

  std::vector<int32_t> overlapping(const Box& box, size_t most = SIZE_MAX) const {
    std::vector<int32_t> found;
    work_budget_.spend(hierarchy_.search(box, [&](size_t id) {
      if (overlap(box, boxes_[id])) found.push_back(static_cast<int32_t>(id));
      return found.size() >= most;
    }));
    return found;
  }

 private:
  std::span<const Box> boxes_;
  WorkBudget& work_budget_;
  trace::Hierarchy hierarchy_;
};

}  // namespace bspforge::boxes
