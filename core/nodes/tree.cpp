#include "nodes/tree.hpp"

#include <functional>
#include <optional>
#include <unordered_map>

#include "nodes/leaf.hpp"
#include "nodes/rounding.hpp"

namespace bspforge {
namespace {

// Keeps the part of a convex polygon that is in front of a line.
void clip(std::vector<Vec>& polygon, const Line& line) {
  std::vector<Vec> kept;
  for (size_t i = 0; i < polygon.size(); ++i) {
    const Vec p = polygon[i], q = polygon[(i + 1) % polygon.size()];
    const double a = line.side(p), b = line.side(q);
    if (a >= 0) kept.push_back(p);
    if ((a < 0) == (b < 0)) continue;
    kept.push_back({p.x + (q.x - p.x) * a / (a - b), p.y + (q.y - p.y) * a / (a - b)});
  }
  polygon = std::move(kept);
}

// At a level partition, vanilla's sight check compares a monster's x with the partition's y. If
// they are equal it takes the monster to be in front, and may skip the walls behind. So the side
// with more walls across that x should be the front.
bool should_face_about(const Map& map, const Line& partition, const Division& division) {
  if (partition.delta.y != 0) return false;
  const auto shields = [&, x = partition.from.y](const Edge& edge) {
    return std::min(edge.a.x, edge.b.x) <= x && x <= std::max(edge.a.x, edge.b.x) &&
           map.linedefs[edge.side >> 1].blocks_sight;
  };
  return std::ranges::count_if(division.halves[1], shields) >
         std::ranges::count_if(division.halves[0], shields);
}

class Grower {
 public:
  Grower(const Map& map, const Plan& plan, std::span<const int32_t> home, bool own_angles,
         const Pool& pool)
      : map_(map),
        home_(home),
        own_angles_(own_angles),
        pool_(pool),
        divide_(map),
        step_(plan.begin()),
        witness_(map.sector_count, kNone) {
    for (Side side = 2 * map.linedef_count(); side-- > 0;) {
      if (map.is_drawn(side)) witness_[map.sector_of(side)] = side;
    }
  }

  Tree grow(Edges edges) {
    if (!branch(edges)) throw Unbuildable("it has no side that gets a seg");
    return std::move(tree_);
  }

 private:
  struct Branch {
    int32_t child;
    Box box;
  };

  // Nothing, if the region can have no seg or is a mere speck; its sibling then takes it over.
  std::optional<Branch> branch(Edges edges) {
    pool_.throw_if_closed();
    const Line partition = *step_++;
    if (is_leaf(partition)) return leaf(edges);
    const Division division = divide_(edges, partition, int(path_.size()));
    path_.push_back(partition);
    const std::optional<Branch> front = branch(division.halves[0]);
    path_.back() = partition.reversed();
    const std::optional<Branch> back = branch(division.halves[1]);
    path_.pop_back();
    if (should_face_about(map_, partition, division))
      return node(partition.reversed(), back, front);
    return node(partition, front, back);
  }

  std::optional<Branch> leaf(Edges edges) {
    collect_pieces(map_, edges, home_, pieces_);
    if (is_speck()) return std::nullopt;
    mix_sectors(map_, pieces_);
    std::vector<Offcut> offcuts = cut_off_other_homes(pieces_);
    std::optional<Branch> result = one_home(pieces_);
    for (Offcut& offcut : offcuts) result = attach(offcut, one_home(offcut.pieces), result);
    return result;
  }

  // Whether the leaf has nothing to draw, and no more floor than rounding moves anyway.
  bool is_speck() const {
    if (!std::all_of(pieces_.begin(), pieces_.end(), std::mem_fn(&Piece::is_crumb))) return false;
    constexpr double kFar = 8, kNear = 2;
    const Vec at = to_vec(pieces_[0].from);
    std::vector<Vec> floor{{at.x - kFar, at.y - kFar},
                           {at.x + kFar, at.y - kFar},
                           {at.x + kFar, at.y + kFar},
                           {at.x - kFar, at.y + kFar}};
    for (const Line& line : path_) clip(floor, line);
    for (const Piece& piece : pieces_) clip(floor, piece.line);
    return std::all_of(floor.begin(), floor.end(), [&](Vec p) {
      return std::abs(p.x - at.x) < kNear && std::abs(p.y - at.y) < kNear;
    });
  }

  std::optional<Branch> one_home(std::vector<Piece>& pieces) {
    const int32_t home = pieces[0].home;
    std::vector<Offcut> offcuts = cut_off_strangers(pieces);
    // An engine takes a subsector's sector from its first seg.
    const auto names_home = [&](const Piece& p) {
      return !p.hidden && map_.sector_of(p.side) == home;
    };
    auto lead = std::ranges::find_if(
        pieces, [&](const Piece& p) { return names_home(p) && !p.is_crumb(); });
    if (lead == pieces.end()) lead = std::ranges::find_if(pieces, names_home);
    if (lead == pieces.end() && witness_[home] != kNone) {
      // Borrow one, with no length to draw.
      const Line line = map_.line_of(witness_[home]);
      lead = pieces.insert(lead, {witness_[home], line, line.from, line.from, home, home});
    }
    std::optional<Branch> result;
    if (lead != pieces.end()) {
      std::rotate(pieces.begin(), lead, pieces.end());
      result = subsector(pieces);
    }
    for (Offcut& offcut : offcuts) result = attach(offcut, subsector(offcut.pieces), result);
    return result;
  }

  Branch subsector(const std::vector<Piece>& pieces) {
    const size_t first = tree_.segs.size();
    Box box;
    for (const Piece& piece : pieces) {
      if (piece.is_drawn() || &piece == &pieces[0]) add_seg(piece, box);
    }
    tree_.subsectors.push_back({int32_t(tree_.segs.size() - first), int32_t(first)});
    return {Tree::kSubsector | int32_t(tree_.subsectors.size() - 1), box};
  }

  void add_seg(const Piece& piece, Box& box) {
    const int32_t linedef = piece.side >> 1;
    const bool own_angle = own_angles_ && !piece.is_crumb();
    tree_.segs.push_back({vertex(linedef, piece.from), vertex(linedef, piece.to),
                          binary_angle(own_angle ? piece.to - piece.from : piece.line.delta),
                          linedef, piece.side & 1,
                          int32_t(std::lround(length(piece.from - piece.line.from)))});
    box.add(piece.from);
    box.add(piece.to);
  }

  // Linedefs share no added vertex: ports move those onto their linedef, and polyobjects carry
  // them.
  int32_t vertex(int32_t number, Point at) {
    const Linedef& linedef = map_.linedefs[number];
    if (at == linedef.line.from) return linedef.vertex[0];
    if (at == linedef.line.to()) return linedef.vertex[1];
    const uint64_t key = uint64_t(number) << 32 | uint64_t(uint16_t(at.x)) << 16 | uint16_t(at.y);
    const auto [entry, added] =
        added_.try_emplace(key, map_.vertex_count + int32_t(tree_.vertices.size()));
    if (added) tree_.vertices.push_back(at);
    return entry->second;
  }

  // Engines send a point on a partition to its back, so that is where the rest of the leaf goes.
  std::optional<Branch> attach(const Offcut& offcut, std::optional<Branch> cut_off,
                               std::optional<Branch> rest) {
    return node(offcut.partition.reversed(), cut_off, rest);
  }

  std::optional<Branch> node(const Line& partition, std::optional<Branch> front,
                             std::optional<Branch> back) {
    if (!front || !back) return front ? front : back;
    const auto bounds = [](const Box& b) {
      return Tree::Bounds{b.high.y, b.low.y, b.low.x, b.high.x};
    };
    tree_.nodes.push_back({storable(partition),
                           {bounds(front->box), bounds(back->box)},
                           {front->child, back->child}});
    front->box.add(back->box);
    return Branch{int32_t(tree_.nodes.size() - 1), front->box};
  }

  const Map& map_;
  std::span<const int32_t> home_;
  bool own_angles_;
  const Pool& pool_;
  Divider divide_;
  Plan::const_iterator step_;
  std::vector<Side> witness_;  // for each sector, one of its sides
  std::vector<Line> path_;     // the partitions above, each with the current region in front
  std::vector<Piece> pieces_;
  std::unordered_map<uint64_t, int32_t> added_;
  Tree tree_;
};

}  // namespace

Tree grow_tree(const Soup& soup, const Plan& plan, std::span<const int32_t> home, bool own_angles,
               const Pool& pool) {
  return Grower(soup.map, plan, home, own_angles, pool).grow(soup.edges);
}

}  // namespace bspforge
