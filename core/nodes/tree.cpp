#include "nodes/tree.hpp"

#include <functional>
#include <optional>
#include <utility>

#include "nodes/convex.hpp"
#include "nodes/floors.hpp"
#include "nodes/loops.hpp"
#include "nodes/rounding.hpp"
#include "nodes/segs.hpp"
#include "nodes/things.hpp"

namespace bspforge {
namespace {

// A leaf with more changes of sector than this is cut in two, or its offcuts would form one chain.
constexpr size_t kMostOffcuts = 32;

// At a level partition, vanilla's sight check compares a monster's x with the partition's y. If
// they are equal it takes the monster to be in front, and may skip the walls behind. So the side
// with more walls across that x should be the front.
bool should_face_about(const Map& map, const Line& partition, const Division& division) {
  if (partition.delta.y != 0) return false;
  const auto shields = [&, x = to_vec(partition.from).y](const Edge& edge) {
    return std::min(edge.a.x, edge.b.x) <= x && x <= std::max(edge.a.x, edge.b.x) &&
           map.linedefs[edge.side >> 1].blocks_sight;
  };
  return std::ranges::count_if(division.halves[1], shields) >
         std::ranges::count_if(division.halves[0], shields);
}

// A level or upright line through the middle of some edges, if it parts them.
std::optional<Line> bisector_of(Edges edges, const Map& map) {
  Box box;
  std::vector<Point> middles;
  for (const Edge& edge : edges) {
    if (!edge.sides) continue;
    middles.push_back(truncated({(edge.a.x + edge.b.x) / 2, (edge.a.y + edge.b.y) / 2}, map.grain));
    box.add(middles.back());
  }
  const bool wide = box.high.x - box.low.x > box.high.y - box.low.y;
  std::ranges::sort(middles, {}, [&](Point p) { return std::pair(wide ? p.x : p.y, p); });
  const Line line{middles[middles.size() / 2], (wide ? Point{0, 64} : Point{64, 0}) * kUnit};
  const auto splits = [&](const Edge& edge) { return is_cut(edge, line, map); };
  if (!separates(edges, line, map) ||
      size_t(std::ranges::count_if(edges, splits)) > edges.size() / 8) {
    return std::nullopt;
  }
  return line;
}

// A subsector behind its own line has that whole line for a floor, which rounding can give a width.
// A unit further back it has none.
Line set_back(const Line& line) {
  const auto [dx, dy] = line.delta;
  const Point back =
      std::abs(dx) > std::abs(dy) ? Point{0, dx > 0 ? 1 : -1} : Point{dy > 0 ? -1 : 1, 0};
  const Line moved{line.from + back * kUnit, line.delta};
  return dx != 0 && dy != 0 && fits_16_bits(moved.from) && fits_16_bits(moved.to()) ? moved : line;
}

bool stays_near(const Polygon& polygon, Vec centre, double reach) {
  return std::ranges::all_of(polygon, [&](const Corner& corner) {
    const Vec gap = corner.at - centre;
    return std::max(std::abs(gap.x), std::abs(gap.y)) < reach;
  });
}

class Grower {
 public:
  Grower(const Soil& soil, const Plan& plan, const Pool& pool, Growth* growth)
      : soil_(soil),
        map_(soil.map),
        finish_(soil.finish),
        grain_(finish_.fractional ? 1 : kUnit),
        pool_(pool),
        divide_(map_),
        loops_(map_),
        plan_(plan),
        growth_(growth) {
    if (growth) growth->assign(plan.size(), std::nullopt);
  }

  Tree grow(Edges edges) {
    branch(edges, finish_.closed ? polygon_of(soil_.bounds) : Polygon{}, true);
    finish_.closed ? loops_.finish(tree_, pool_) : segs_.finish();
    return std::move(tree_);
  }

 private:
  struct Branch {
    int32_t child;
    Box box;
    int height = 0;
  };

  // Nothing, if the region can have no seg or is a mere speck; its sibling then takes it over.
  // Only a closed tree needs the `cell`, which is otherwise empty.
  std::optional<Branch> branch(Edges edges, const Polygon& cell, bool planned) {
    pool_.throw_if_closed();
    if (!planned) return divided(edges, cell, {});
    const size_t step = next_step_++;
    const std::optional<Branch> result = divided(edges, cell, plan_[step]);
    if (growth_ && result) (*growth_)[step] = result->child;
    return result;
  }

  std::optional<Branch> divided(Edges edges, const Polygon& cell, Line partition) {
    const bool planned = !is_leaf(partition);
    if (!planned) {
      collect_pieces(map_, edges, soil_.homes, grain_, pieces_);
      const auto bisector = is_motley() ? bisector_of(edges, map_) : std::nullopt;
      if (!bisector) return guarded_leaf(edges, cell);
      check_depth(int(path_.size()), edges[0].a);
      partition = *bisector;
    }
    const Division division = divide_(edges, partition, int(path_.size()));
    if (division.precious) note_cut_guards(edges, partition);
    std::array<std::optional<Branch>, 2> halves;
    std::array<size_t, 2> steps;
    const auto grow_half = [&](int k) {
      path_.back() = k ? partition.reversed() : partition;
      steps[k] = next_step_;
      halves[k] = branch(division.halves[k], clipped(cell, path_.back()), planned);
    };
    path_.emplace_back();
    for (int k : {0, 1}) grow_half(k);
    for (int k : {0, 1}) {
      if (halves[k] || !halves[!k] || finish_.closed || division.halves[k].empty()) continue;
      path_.back() = k ? partition.reversed() : partition;
      if (!would_leak(halves[!k]->child, division.halves[k][0].a)) continue;
      const size_t resume = std::exchange(next_step_, steps[k]);
      const bool kept = std::exchange(keep_specks_, true);
      grow_half(k);
      keep_specks_ = kept;
      next_step_ = resume;
    }
    path_.pop_back();
    const auto& [front, back] = halves;
    if (should_face_about(map_, partition, division))
      return node(partition.reversed(), back, front);
    return node(partition, front, back);
  }

  // Whether a subtree, if it took over the current region, would have floor away from its speck.
  bool would_leak(int32_t child, Vec speck) const {
    bool leaks = false;
    for_each_floor(map_, tree_, child, cell_of(path_), pool_,
                   [&](int32_t, const Polygon& floor) { leaks |= !stays_near(floor, speck, 2); });
    return leaks;
  }

  void note_cut_guards(Edges edges, const Line& partition) {
    for (const Edge& edge : edges) {
      if (edge.sides || !is_cut(edge, partition, map_)) continue;
      const Linedef& guard = map_.linedefs[edge.side >> 1];
      tree_.cut_guards.push_back(
          {guard.guarded, in_units(nearest(guard.line.crossing(partition)))});
    }
  }

  bool is_motley() const {
    size_t changes = 0;
    for (size_t i = 1; i < pieces_.size(); ++i) {
      changes += pieces_[i].sector != pieces_[0].home || pieces_[i].home != pieces_[0].home;
    }
    return changes > kMostOffcuts;
  }

  // An engine skips a subsector whose box is out of view, and with it any polyobject inside.
  std::optional<Branch> guarded_leaf(Edges edges, const Polygon& cell) {
    const auto guard = std::ranges::find_if(edges, [](const Edge& edge) { return !edge.sides; });
    if (guard == edges.end()) return leaf(cell);
    if (pieces_.empty()) {
      const Linedef& linedef = map_.linedefs[guard->side >> 1];
      pieces_.push_back({kNone, linedef.line, {}, {}, linedef.guarded, linedef.guarded, true});
    }
    Polygon floor = polygon_of(soil_.bounds);
    for (const Line& line : path_) floor = clipped(floor, line);
    for (const Piece& piece : pieces_) {
      if (piece.side != kNone) floor = clipped(floor, piece.line);
    }
    std::optional<Branch> result = pieces_[0].side == kNone ? one_home(pieces_, floor) : leaf(cell);
    for (const Corner& corner : floor) {
      if (result) result->box.add(nearest(corner.at));
    }
    return result;
  }

  std::optional<Branch> leaf(Polygon floor) {
    if (!keep_specks_ && is_speck()) return std::nullopt;
    if (!finish_.closed) mark_closing_pieces(pieces_, path_);
    for (const Piece& piece : pieces_) floor = clipped(floor, piece.line);
    mix_sectors(map_, pieces_);
    std::vector<Offcut> offcuts =
        cut_off_other_homes(pieces_, map_.grain, finish_.fractional ? 0 : 1.5);
    Polygon rest = floor;
    for (const Offcut& offcut : offcuts) rest = clipped(rest, offcut.partition);
    std::optional<Branch> result = one_home(pieces_, rest);
    for (Offcut& offcut : offcuts) {
      const Polygon behind = clipped(floor, offcut.partition.reversed());
      if (!finish_.fractional && offcut.partition == offcut.pieces[0].line)
        offcut.partition = set_back(offcut.partition);
      result = attach(offcut, one_home(offcut.pieces, behind), result);
    }
    return result;
  }

  // Whether the leaf has nothing to draw, and no more floor than rounding moves anyway.
  bool is_speck() const {
    if (!std::all_of(pieces_.begin(), pieces_.end(), std::mem_fn(&Piece::is_crumb))) return false;
    const Point at = pieces_[0].from, reach = Point{8, 8} * grain_;
    Polygon floor = polygon_of({at - reach, at + reach});
    for (const Line& line : path_) floor = clipped(floor, line);
    for (const Piece& piece : pieces_) floor = clipped(floor, piece.line);
    return stays_near(floor, to_vec(at), 2.0 * grain_ / kUnit);
  }

  std::optional<Branch> one_home(std::vector<Piece>& pieces, const Polygon& floor) {
    const int32_t home = pieces[0].home;
    std::vector<Offcut> offcuts = cut_off_strangers(pieces);
    // An engine takes a subsector's sector from its first seg.
    const auto names_home = [&](const Piece& p) {
      return !p.hidden && map_.sector_of(p.side) == home;
    };
    auto lead = std::ranges::find_if(
        pieces, [&](const Piece& p) { return names_home(p) && !p.is_crumb(); });
    if (lead == pieces.end()) lead = std::ranges::find_if(pieces, names_home);
    if (lead == pieces.end() && soil_.witness[home] != kNone) {
      // Borrow one, with no length to draw.
      const Line line = map_.line_of(soil_.witness[home]);
      lead = pieces.insert(lead, {soil_.witness[home], line, line.from, line.from, home, home});
    }
    std::optional<Branch> result;
    if (lead != pieces.end()) {
      std::rotate(pieces.begin(), lead, pieces.end());
      result = subsector(pieces, floor);
    }
    for (Offcut& offcut : offcuts) result = attach(offcut, subsector(offcut.pieces, {}), result);
    return result;
  }

  Branch loop(const Polygon& floor, const std::vector<Piece>& pieces, const Piece& lead) {
    return {Tree::kSubsector | subsector_count_++, loops_.add(floor, pieces, lead)};
  }

  std::optional<Branch> subsector(std::vector<Piece>& pieces, const Polygon& floor) {
    if (finish_.closed) {
      const Piece lead = pieces[0];
      const std::vector<Offcut> offcuts = cut_off_overlaps(pieces);
      std::optional<Branch> result = loop(floor, pieces, lead);
      for (const Offcut& offcut : offcuts)
        result = attach(offcut, loop({}, offcut.pieces, lead), result);
      return result;
    }
    return Branch{Tree::kSubsector | subsector_count_++, segs_.add(pieces)};
  }

  // Engines send a point on a partition to its back, so that is where the rest of the leaf goes.
  std::optional<Branch> attach(const Offcut& offcut, std::optional<Branch> cut_off,
                               std::optional<Branch> rest) {
    return node(offcut.partition.reversed(), cut_off, rest);
  }

  std::optional<Branch> node(const Line& partition, std::optional<Branch> front,
                             std::optional<Branch> back) {
    if (!front || !back) return front ? front : back;
    tree_.nodes.push_back({storable(partition, map_.grain),
                           {bounds_of(front->box), bounds_of(back->box)},
                           {front->child, back->child}});
    front->box.add(back->box);
    const int height = 1 + std::max(front->height, back->height);
    check_depth(height, to_vec(partition.from));
    return Branch{int32_t(tree_.nodes.size() - 1), front->box, height};
  }

  const Soil& soil_;
  const Map& map_;
  const Finish finish_;
  const int32_t grain_;  // of added vertices
  const Pool& pool_;
  Divider divide_;
  Loops loops_;
  int32_t subsector_count_ = 0;
  const Plan& plan_;
  size_t next_step_ = 0;
  Growth* growth_;
  std::vector<Line> path_;  // the partitions above, each with the current region in front
  std::vector<Piece> pieces_;
  bool keep_specks_ = false;
  Tree tree_;
  Segs segs_{map_, finish_, tree_};
};

}  // namespace

Soil::Soil(const Map& source, const Survey& survey, const Finish& wanted, const Pool& pool)
    : map(source), homes(source, survey, pool), finish(wanted), witness(map.sector_count, kNone) {
  for (Side side = 2 * map.linedef_count(); side-- > 0;) {
    bounds.add(map.line_of(side).from);
    if (!map.is_drawn(side)) continue;
    // A precious line may be a polyobject's. Hexen follows those from seg to seg, and would never
    // get past one without length.
    Side& known = witness[map.sector_of(side)];
    if (known == kNone || !map.linedefs[side >> 1].precious) known = side;
  }
}

Tree grow_tree(const Soil& soil, Edges edges, const Plan& plan, const Pool& pool, Growth* growth) {
  return Grower(soil, plan, pool, growth).grow(edges);
}

Tree grow_tree(const Soup& soup, const Plan& plan, const Survey& survey, const Finish& finish,
               const Pool& pool) {
  const Soil soil(soup.map, survey, finish, pool);
  Tree tree = grow_tree(soil, soup.edges, plan, pool);
  if (tree.subsectors.empty()) throw Unbuildable("it has no side that gets a seg");
  if (tree.nodes.empty() && !finish.closed) {
    if (const std::optional<Line> diagonal = diagonal_of(soup))
      tree = grow_tree(soil, soup.edges, {*diagonal, {}, {}}, pool);
    if (tree.nodes.empty()) add_root(soil, tree);
  }
  place_things(soil, tree);
  return tree;
}

}  // namespace bspforge
