// A box that is cut keeps its pieces as children. The resulting tree also serves as the spatial
// index for later cuts.
#include "boxes/carve.hpp"

#include <optional>

#include "boxes/index.hpp"

namespace bspforge::boxes {
namespace {

constexpr size_t kMostPieces = 2'000'000;

class Carver {
 public:
  Carver(std::span<const Box> brushes, std::span<const bool> drawn, int budget)
      : brushes_(brushes), drawn_(drawn), budget_(budget), index_(brushes, work_budget_) {
    roots_.resize(brushes.size(), -1);
  }

  void add(int32_t brush) {
    roots_[brush] = add_node(brushes_[brush], brush);
    live_roots_.push_back(roots_[brush]);
    if (extent_) extent_->add(brushes_[brush]);
    extent_ = extent_.value_or(brushes_[brush]);
  }

  BrushEffect subtract(const Box& cutter) {
    std::vector<int32_t> roots;
    for (const int32_t brush : index_.overlapping(cutter)) {
      if (roots_[brush] >= 0) roots.push_back(roots_[brush]);
    }
    auto hit = leaves(std::move(roots), [&](const Box& box) { return overlap(box, cutter); });
    std::sort(hit.rbegin(), hit.rend());  // the engine starts with the newest
    BrushEffect effect;
    for (const int32_t leaf : hit) {
      const Pieces pieces(nodes_[leaf].box, cutter);
      if (effect.skipped || effect.growth + pieces.count - 1 > budget_) {
        ++effect.skipped;
      } else {
        replace(leaf, pieces, effect);
      }
    }
    return effect;
  }

  BrushEffect intersect(const Box& cutter) {
    BrushEffect effect;
    if (!extent_ || contains(cutter, *extent_)) return effect;
    for (const int32_t leaf :
         leaves(live_roots_, [&](const Box& b) { return !contains(cutter, b); })) {
      Node& node = nodes_[leaf];
      const bool survives = overlap(node.box, cutter);
      record_cut(node, survives, effect);
      if (survives) {
        node.box = common(node.box, cutter);
      } else {
        node.children = 0;
      }
    }
    std::erase_if(live_roots_, [&](int32_t root) { return nodes_[root].children == 0; });
    extent_ = common(*extent_, cutter);
    return effect;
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

  int32_t add_node(const Box& box, int32_t owner) {
    if (nodes_.size() == kMostPieces) {
      throw TooComplex("carving makes more than 2,000,000 collision boxes, which is the limit");
    }
    nodes_.push_back({box, owner});
    return static_cast<int32_t>(nodes_.size() - 1);
  }

  template <typename Test>
  std::vector<int32_t> leaves(std::vector<int32_t> stack, Test is_affected) {
    std::vector<int32_t> found;
    while (!stack.empty()) {
      work_budget_.spend();
      const int32_t number = stack.back();
      stack.pop_back();
      const Node& node = nodes_[number];
      if (!is_affected(node.box)) continue;
      if (node.children == kLeaf) found.push_back(number);
      for (int32_t i = 0; i < node.children; ++i) stack.push_back(node.first + i);
    }
    return found;
  }

  void record_cut(const Node& node, int pieces, BrushEffect& effect) const {
    ++effect.cuts;
    effect.growth += pieces - 1;
    if (drawn_[node.owner] && (effect.first_drawn_cut < 0 || node.owner < effect.first_drawn_cut)) {
      effect.first_drawn_cut = node.owner;
    }
  }

  void replace(int32_t leaf, const Pieces& pieces, BrushEffect& effect) {
    record_cut(nodes_[leaf], pieces.count, effect);
    nodes_[leaf].first = static_cast<int32_t>(nodes_.size());
    nodes_[leaf].children = pieces.count;
    for (const Box& piece : pieces) add_node(piece, nodes_[leaf].owner);
  }

  std::span<const Box> brushes_;
  std::span<const bool> drawn_;
  int budget_;
  WorkBudget work_budget_;
  Index index_;
  std::vector<Node> nodes_;
  std::vector<int32_t> roots_;       // each brush's node, once it is added
  std::vector<int32_t> live_roots_;  // the roots that may still have a leaf
  std::optional<Box> extent_;        // holds every leaf
};

}  // namespace

Carved carve(std::span<const Box> brushes, std::span<const int8_t> operations,
             std::span<const bool> drawn, int budget) {
  Carver carver(brushes, drawn, budget);
  Carved carved;
  carved.effects.resize(brushes.size());
  for (size_t i = 0; i < brushes.size(); ++i) {
    if (operations[i] == kAdd) carver.add(static_cast<int32_t>(i));
    if (operations[i] == kSubtract) carved.effects[i] = carver.subtract(brushes[i]);
    if (operations[i] == kIntersect) carved.effects[i] = carver.intersect(brushes[i]);
  }
  carver.collect(carved);
  return carved;
}

}  // namespace bspforge::boxes
