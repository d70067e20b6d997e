#include "survey/line_index.hpp"

#include "base/radix_sort.hpp"

namespace bspforge {
namespace {

// Puts a zero above each of 16 bits.
uint32_t spread(uint32_t bits) {
  bits = (bits | bits << 8) & 0x00FF00FF;
  bits = (bits | bits << 4) & 0x0F0F0F0F;
  bits = (bits | bits << 2) & 0x33333333;
  return (bits | bits << 1) & 0x55555555;
}

}  // namespace

bool Extent::is_beside(const Line& line) const {
  const auto corner = [&](const Box& box, bool frontmost) {
    return line.side(Point{(line.delta.y > 0) == frontmost ? box.high.x : box.low.x,
                           (line.delta.x < 0) == frontmost ? box.high.y : box.low.y});
  };
  return std::min(corner(lower, false), corner(upper, false)) > 0 ||
         std::max(corner(lower, true), corner(upper, true)) < 0;
}

std::pair<double, double> Extent::x_range_at(int32_t y) const {
  if (lower.high.y >= upper.low.y) return {to_vec(low).x, to_vec(high).x};
  // The least and the greatest share of its way that a line has come at that height.
  const auto share = [y](Point from, Point to) { return double(y - from.y) / (to.y - from.y); };
  const double least = std::max(share(lower.high, upper.high), 0.0);
  const double most = std::min(share(lower.low, upper.low), 1.0);
  const auto x_at = [](Point from, Point to, double t) {
    return (from.x + t * (to.x - from.x)) / kUnit;
  };
  constexpr double kRounding = 1e-6;
  return {std::min(x_at(lower.low, upper.low, least), x_at(lower.low, upper.low, most)) - kRounding,
          std::max(x_at(lower.high, upper.high, least), x_at(lower.high, upper.high, most)) +
              kRounding};
}

LineIndex::LineIndex(const Map& map) {
  std::vector<Leaf> leaves;
  leaves.reserve(map.linedefs.size());
  for (int32_t i = 0; i < map.linedef_count(); ++i) {
    const Linedef& linedef = map.linedefs[i];
    if (!linedef.has_length() || !linedef.has_sides()) continue;
    const Point doubled_middle = linedef.line.from + linedef.line.to();
    const auto westward = [](int32_t v) {
      return uint32_t(std::clamp(0x7FFF - (v >> (kFractionBits + 1)), 0, 0xFFFF));
    };
    leaves.push_back(
        {spread(westward(doubled_middle.x)) << 1 | spread(westward(doubled_middle.y)), i});
  }
  radix_sort(leaves, [](const Leaf& leaf) { return leaf.place; });
  nodes_.reserve(2 * leaves.size());
  if (!leaves.empty()) build(map, leaves);
}

void LineIndex::build(const Map& map, std::span<const Leaf> leaves) {
  const size_t at = nodes_.size();
  if (leaves.size() == 1) {
    const int32_t linedef = leaves[0].linedef;
    const Line line = map.line_of(2 * linedef + !points_up(map.linedefs[linedef].line.delta));
    const Extent extent{box_of(line), {line.from, line.from}, {line.to(), line.to()}};
    return nodes_.push_back({extent, linedef, uint32_t(at + 1)});
  }
  // The highest bit in which their places differ parts the leaves along a line of the curve's grid.
  const uint32_t bit = std::bit_floor(leaves.front().place ^ leaves.back().place);
  const auto is_first = [bit](const Leaf& leaf) { return !(leaf.place & bit); };
  const size_t middle =
      bit ? std::ranges::partition_point(leaves, is_first) - leaves.begin() : leaves.size() / 2;
  nodes_.emplace_back();
  build(map, leaves.first(middle));
  Extent extent = nodes_[at + 1].extent;
  const size_t second = nodes_.size();
  build(map, leaves.subspan(middle));
  const Extent& other = nodes_[second].extent;
  extent.add(other);
  extent.lower.add(other.lower);
  extent.upper.add(other.upper);
  nodes_[at] = {extent, kNone, uint32_t(nodes_.size())};
}

}  // namespace bspforge
