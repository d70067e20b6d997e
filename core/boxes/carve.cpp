// A box that is cut keeps its pieces as children, so its history is its spatial index.
#include "boxes/carve.hpp"

#include <optional>

#include "boxes/index.hpp"

namespace bspforge::boxes {
namespace {

constexpr size_t kMostPieces = 2'000'000;

class Carver {
 public:
  Carver(std::span<const Box> brushes, std::span<const bool> drawn, int budget)
      : brushes_(brushes), drawn_(drawn), budget_(budget), index_(brushes, patience_) {
    roots_.resize(brushes.size(), -1);
  }

  void add(int32_t brush) {
    roots_[brush] = grow(brushes_[brush], brush);
    living_.push_back(roots_[brush]);
    if (extent_) extent_->add(brushes_[brush]);
    extent_ = extent_.value_or(brushes_[brush]);
  }

  Work subtract(const Box& cutter) {
    std::vector<int32_t> roots;
    for (const int32_t brush : index_.overlapping(cutter)) {
      if (roots_[brush] >= 0) roots.push_back(roots_[brush]);
    }
    auto hit = leaves(std::move(roots), [&](const Box& box) { return overlap(box, cutter); });
    std::sort(hit.rbegin(), hit.rend());  // the engine starts with the newest
    Work work;
    for (const int32_t leaf : hit) {
      const Pieces pieces(nodes_[leaf].box, cutter);
      if (work.skipped || work.growth + pieces.count - 1 > budget_) {
        ++work.skipped;
      } else {
        replace(leaf, pieces, work);
      }
    }
    return work;
  }

  Work intersect(const Box& cutter) {
    Work work;
    if (!extent_ || contains(cutter, *extent_)) return work;
    for (const int32_t leaf : leaves(living_, [&](const Box& b) { return !contains(cutter, b); })) {
      Node& node = nodes_[leaf];
      const bool survives = overlap(node.box, cutter);
      note(node, survives, work);
      if (survives) {
        node.box = common(node.box, cutter);
      } else {
        node.children = 0;
      }
    }
    std::erase_if(living_, [&](int32_t root) { return nodes_[root].children == 0; });
    extent_ = common(*extent_, cutter);
    return work;
  }

  void collect(Carved& carved) const {
    for (const Node& node : nodes_) {
      if (node.children != kLeaf) continue;
      carved.boxes.push_back(node.box);
      carved.owners.push_back(node.owner);
    }
  }

 private:
  static constexpr int32_t kLeaf = -1;
  struct Node {
    Box box;
    int32_t owner, first = 0, children = kLeaf;
  };

  int32_t grow(const Box& box, int32_t owner) {
    if (nodes_.size() == kMostPieces) {
      throw Tangled("carving makes more than 2,000,000 collision boxes, which is the limit");
    }
    nodes_.push_back({box, owner});
    return static_cast<int32_t>(nodes_.size() - 1);
  }

  template <typename Test>
  std::vector<int32_t> leaves(std::vector<int32_t> stack, Test is_affected) {
    std::vector<int32_t> found;
    while (!stack.empty()) {
      patience_.spend();
      const int32_t number = stack.back();
      stack.pop_back();
      const Node& node = nodes_[number];
      if (!is_affected(node.box)) continue;
      if (node.children == kLeaf) found.push_back(number);
      for (int32_t i = 0; i < node.children; ++i) stack.push_back(node.first + i);
    }
    return found;
  }

  void note(const Node& node, int pieces, Work& work) const {
    ++work.cuts;
    work.growth += pieces - 1;
    if (drawn_[node.owner] && (work.victim < 0 || node.owner < work.victim)) {
      work.victim = node.owner;
    }
  }

  void replace(int32_t leaf, const Pieces& pieces, Work& work) {
    note(nodes_[leaf], pieces.count, work);
    nodes_[leaf].first = static_cast<int32_t>(nodes_.size());
    nodes_[leaf].children = pieces.count;
    for (const Box& piece : pieces) grow(piece, nodes_[leaf].owner);
  }

  std::span<const Box> brushes_;
  std::span<const bool> drawn_;
  int budget_;
  Patience patience_;
  Index index_;
  std::vector<Node> nodes_;
  std::vector<int32_t> roots_;   // each brush's node, once it is added
  std::vector<int32_t> living_;  // the roots that may still have a leaf
  std::optional<Box> extent_;    // holds every leaf
};

}  // namespace

Carved carve(std::span<const Box> brushes, std::span<const int8_t> operations,
             std::span<const bool> drawn, int budget) {
  Carver carver(brushes, drawn, budget);
  Carved carved;
  carved.work.resize(brushes.size());
  for (size_t i = 0; i < brushes.size(); ++i) {
    if (operations[i] == kAdd) carver.add(static_cast<int32_t>(i));
    if (operations[i] == kSubtract) carved.work[i] = carver.subtract(brushes[i]);
    if (operations[i] == kIntersect) carved.work[i] = carver.intersect(brushes[i]);
  }
  carver.collect(carved);
  return carved;
}

}  // namespace bspforge::boxes
