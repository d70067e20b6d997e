// The lowest solid over each point of a top is a lower envelope of rectangles. It is found as
// quicksort works: cut the top by one rectangle, and share the rest out among the pieces.
#include "boxes/spaces.hpp"

#include "boxes/index.hpp"

namespace bspforge::boxes {
namespace {

constexpr size_t kMostSpaces = 2'000'000;

struct Column {
  Box box;
  int32_t ceiling;              // the lowest solid so far that is over all of it, or -1
  std::vector<int32_t> covers;  // lower solids that may be over a part of it
};

class SpaceFinder {
 public:
  SpaceFinder(std::span<const Box> solids, double least, double most)
      : solids_(solids), least_(least), most_(most), index_(solids, work_budget_) {}

  void add_spaces_over(int32_t floor, Spaces& spaces) {
    // The query starts just below the top, so that it also meets solids whose tops are at the same
    // height. Where such tops overlap, the lowest-numbered solid gets the space.
    Box box = solids_[floor];
    const double top = box.high[2];
    box.low[2] = top - 0.5;
    box.high[2] = top + most_;
    std::vector<Column> stack{{box, -1, index_.overlapping(box)}};
    std::erase_if(stack[0].covers,
                  [&](int32_t i) { return solids_[i].high[2] == top && i >= floor; });
    while (!stack.empty()) {
      Column column = std::move(stack.back());
      stack.pop_back();
      if (!column.covers.empty()) {
        divide(column, top, stack);
        continue;
      }
      if (spaces.boxes.size() == kMostSpaces) {
        throw TooComplex("the floors have more than 2,000,000 pieces, which is the limit");
      }
      column.box.low[2] = top;
      if (column.ceiling >= 0) column.box.high[2] = solids_[column.ceiling].low[2];
      spaces.boxes.push_back(column.box);
      spaces.ends.push_back({floor, column.ceiling});
    }
  }

 private:
  // Prefers the cover with the largest area, which leaves the least work. A random factor avoids
  // quadratic time on a row of ever larger covers.
  int32_t choose_pivot(const Column& column) const {
    std::pair<double, int32_t> best{-1, -1};
    for (const int32_t i : column.covers) {
      const Box both = common(column.box, solids_[i]);
      const double chance = (static_cast<uint32_t>(i) * 2654435761u) * 0x1p-32;
      const double area = (both.high[0] - both.low[0]) * (both.high[1] - both.low[1]);
      best = std::max(best, {area * (1 + chance), i});
    }
    return best.second;
  }

  void divide(const Column& column, double top, std::vector<Column>& stack) {
    const auto among = [&](auto is_wanted) {
      work_budget_.spend(column.covers.size());
      std::vector<int32_t> wanted;
      std::copy_if(column.covers.begin(), column.covers.end(), back_inserter(wanted), is_wanted);
      return wanted;
    };
    const int32_t pivot = choose_pivot(column);
    Box shadow = solids_[pivot];
    const double ceiling = shadow.low[2];
    shadow.low[2] = column.box.low[2];
    shadow.high[2] = column.box.high[2];
    for (const Box& piece : Pieces(column.box, shadow)) {
      stack.push_back(
          {piece, column.ceiling, among([&](int32_t i) { return overlap(solids_[i], piece); })});
    }
    if (ceiling - top < least_) return;
    const Box under = common(column.box, shadow);
    stack.push_back({under, pivot, among([&](int32_t i) {
                       return std::pair(solids_[i].low[2], i) < std::pair(ceiling, pivot) &&
                              overlap(solids_[i], under);
                     })});
  }

  std::span<const Box> solids_;
  double least_, most_;
  WorkBudget work_budget_;
  Index index_;
};

}  // namespace

Spaces spaces_over(std::span<const Box> solids, double least, double most) {
  SpaceFinder finder(solids, least, most);
  Spaces spaces;
  for (size_t i = 0; i < solids.size(); ++i)
    finder.add_spaces_over(static_cast<int32_t>(i), spaces);
  return spaces;
}

}  // namespace bspforge::boxes
