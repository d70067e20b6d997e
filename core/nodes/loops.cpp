#include "nodes/loops.hpp"

#include <tuple>
#include <unordered_map>

#include "nodes/rounding.hpp"

namespace bspforge {
namespace {

// A number that grows strictly along a line, even for points that rounding has moved off it.
int64_t position_on(const LineKey& line_key, Point p) {
  const auto sign = [](int32_t v) { return int64_t{(v > 0) - (v < 0)}; };
  return p.x * sign(line_key.direction.x) + p.y * sign(line_key.direction.y);
}

uint64_t key_of(Point p) { return uint64_t(uint32_t(p.x)) << 32 | uint32_t(p.y); }

}  // namespace

Box Loops::add(const Polygon& floor, std::span<const Piece> pieces, const Piece& lead) {
  // The floor's edges and the pieces are merged in the order of their directions, which compare
  // exactly.
  const auto earlier = [](const Line& a, const Line& b) {
    return compare_angles(a.delta, b.delta) > 0;
  };
  const size_t start = std::ranges::min_element(floor, earlier, &Corner::onward) - floor.begin();
  std::vector<Stretch> loop;
  auto piece = pieces.begin();
  const auto add_piece = [&] {
    loop.push_back({piece->from, {}, piece->line, piece->side});
    loop.push_back({piece->to, {}, piece->line, kNone});
    ++piece;
  };
  for (size_t i = 0; i < floor.size(); ++i) {
    const Corner& corner = floor[(start + i) % floor.size()];
    while (piece != pieces.end() && earlier(piece->line, corner.onward)) add_piece();
    loop.push_back({nearest(corner.at), {}, corner.onward, kNone});
  }
  while (piece != pieces.end()) add_piece();
  if (floor.empty() && !loop.empty()) loop.back().along = loop.back().along.reversed();

  for (size_t i = 0; i < loop.size(); ++i) loop[i].to = loop[(i + 1) % loop.size()].from;
  std::erase_if(loop, [](const Stretch& s) { return s.from == s.to; });
  if (!pieces.empty()) {
    std::rotate(loop.begin(), std::ranges::find(loop, pieces[0].side, &Stretch::side), loop.end());
  } else {
    const Point at = loop.empty() ? lead.from : loop[0].from;
    loop.insert(loop.begin(), {at, at, lead.line, lead.side});
  }
  Box box;
  for (const Stretch& stretch : loop) box.add(stretch.from);
  stretches_.insert(stretches_.end(), loop.begin(), loop.end());
  ends_.push_back(stretches_.size());
  return box;
}

bool Loops::may_have_partner(const Stretch& stretch) const {
  return stretch.from != stretch.to && (stretch.side == kNone || map_.is_drawn(stretch.side ^ 1));
}

// Where subsectors meet. Partner segs must have the same ends, so collinear stretches are cut at
// each other's ends.
struct Loops::Seams {
  struct Range {
    uint32_t first = 0, last = 0;  // the joints at a stretch's ends; equal if it takes no part
    size_t seg_count() const {
      return std::max<size_t>(1, std::max(first, last) - std::min(first, last));
    }
  };
  std::vector<Point> joints;  // line by line, and upward along each
  std::vector<Range> ranges;  // for each stretch
};

Loops::Seams Loops::find_seams(const Pool& pool) const {
  std::vector<std::pair<LineKey, uint32_t>> members;
  for (uint32_t i = 0; i < stretches_.size(); ++i) {
    if (may_have_partner(stretches_[i])) members.emplace_back(LineKey(stretches_[i].along), i);
  }
  std::ranges::sort(members);

  Seams seams{{}, std::vector<Seams::Range>(stretches_.size())};
  std::vector<Point>& joints = seams.joints;
  size_t seg_count = 0;
  for (auto first = members.begin(), last = first; first != members.end(); first = last) {
    pool.throw_if_closed();
    const auto position = [&](Point p) { return std::pair(position_on(first->first, p), p); };
    const size_t start = joints.size();
    for (; last != members.end() && last->first == first->first; ++last) {
      joints.insert(joints.end(), {stretches_[last->second].from, stretches_[last->second].to});
    }
    std::ranges::sort(joints.begin() + start, joints.end(), {}, position);
    joints.erase(std::unique(joints.begin() + start, joints.end()), joints.end());
    const auto joint_at = [&](Point p) {
      return uint32_t(std::ranges::lower_bound(joints.begin() + start, joints.end(), position(p),
                                               {}, position) -
                      joints.begin());
    };
    for (const auto& [line_key, i] : std::span(first, last)) {
      seams.ranges[i] = {joint_at(stretches_[i].from), joint_at(stretches_[i].to)};
      seg_count += seams.ranges[i].seg_count();
    }
  }
  if (seg_count > 100'000 + 8 * stretches_.size()) {
    throw Unbuildable("its lines overlap too often for GL nodes");
  }
  return seams;
}

void Loops::finish(Tree& tree, const Pool& pool) const {
  std::unordered_map<uint64_t, int32_t> numbers;
  numbers.reserve(stretches_.size() / 2);
  for (Side side = 0; side < 2 * map_.linedef_count(); ++side) {
    const Linedef& linedef = map_.linedefs[side >> 1];
    if (!linedef.is_guard())
      numbers.try_emplace(key_of(map_.line_of(side).from), map_.vertex_of(side));
  }
  const auto vertex = [&](Side side, Point at) {
    if (side != kNone && at == map_.line_of(side).from) return map_.vertex_of(side);
    const auto [entry, added] =
        numbers.try_emplace(key_of(at), map_.vertex_count + int32_t(tree.vertices.size()));
    if (added) tree.vertices.push_back(to_fixed(at));
    return entry->second;
  };

  // The segs between two joints: the lower joint, the linedef, whether it runs down, its number.
  std::vector<std::tuple<uint32_t, int32_t, bool, int32_t>> spans;
  const Seams seams = find_seams(pool);
  size_t i = 0;
  for (size_t end : ends_) {
    const int32_t first = int32_t(tree.segs.size());
    for (; i < end; ++i) {
      const Side side = stretches_[i].side;
      const int32_t linedef = side == kNone ? kNone : side >> 1;
      const auto add_seg = [&](Point from) {
        tree.segs.push_back({vertex(side, from), kNone, 0, linedef, side != kNone && side & 1, 0});
      };
      const auto [from, to] = seams.ranges[i];
      if (from == to) add_seg(stretches_[i].from);
      for (uint32_t at = from; at != to; at += from < to ? 1 : -1) {
        spans.emplace_back(from < to ? at : at - 1, linedef, from > to, int32_t(tree.segs.size()));
        add_seg(seams.joints[at]);
      }
    }
    tree.subsectors.push_back({int32_t(tree.segs.size()) - first, first});
  }

  // Among the spans at one joint, sorting puts the last upward seg just before the first downward
  // one. Those two are partners.
  std::ranges::sort(spans);
  for (size_t k = 1; k < spans.size(); ++k) {
    const auto [joint, linedef, down, seg] = spans[k];
    const int32_t other = std::get<3>(spans[k - 1]);
    if (!down || spans[k - 1] != std::tuple(joint, linedef, false, other)) continue;
    tree.segs[seg].to = other;
    tree.segs[other].to = seg;
  }
}

}  // namespace bspforge
