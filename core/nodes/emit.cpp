#include "nodes/emit.hpp"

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

// A leaf with more changes of sector than this is first cut in two. Otherwise its parts would form
// one long chain of nodes.
constexpr size_t kMostLeafParts = 32;

// At a horizontal partition, vanilla's P_DivlineSide compares a monster's x with the partition's y.
// If they are equal, the sight check takes the monster to be in front, and may skip the walls
// behind. So the side with more walls across that x should be the front.
bool should_reverse(const Map& map, const Line& partition, const Division& division) {
  if (partition.delta.y != 0) return false;
  const auto is_wall_across = [&, x = to_vec(partition.from).y](const Edge& edge) {
    return std::min(edge.a.x, edge.b.x) <= x && x <= std::max(edge.a.x, edge.b.x) &&
           map.linedefs[edge.side >> 1].blocks_sight;
  };
  return std::ranges::count_if(division.halves[1], is_wall_across) >
         std::ranges::count_if(division.halves[0], is_wall_across);
}

// A horizontal or vertical line through the middle of the edges, if it separates them with few
// splits.
std::optional<Line> bisector_of(Edges edges, const Map& map) {
  Box box;
  std::vector<Point> middles;
  for (const Edge& edge : edges) {
    if (!edge.sides) continue;
    middles.push_back(
        truncated({(edge.a.x + edge.b.x) / 2, (edge.a.y + edge.b.y) / 2}, map.grid_step));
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

// The floor of a subsector behind its own line is that line, and rounding can give it a visible
// width. With the partition a unit further back, the floor is empty.
Line moved_back(const Line& line) {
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

class NodeEmitter {
 public:
  NodeEmitter(const EmitContext& emit_context, const Plan& plan, const Pool& pool,
              StepChildren* step_children)
      : emit_context_(emit_context),
        map_(emit_context.map),
        output_(emit_context.output),
        grid_step_(output_.fractional ? 1 : kUnit),
        pool_(pool),
        divide_(map_),
        loops_(map_),
        plan_(plan),
        step_children_(step_children) {
    if (step_children) step_children->assign(plan.size(), std::nullopt);
  }

  Tree emit(Edges edges) {
    branch(edges, output_.closed ? polygon_of(emit_context_.bounds) : Polygon{}, true);
    output_.closed ? loops_.finish(tree_, pool_) : segs_.finish();
    return std::move(tree_);
  }

 private:
  struct Branch {
    int32_t child;
    Box box;
    int height = 0;
  };

  // Emits a subtree. Returns nothing if the region gets no seg or is negligibly small; its sibling
  // then takes the region over. Only a closed tree needs the `cell`, which is otherwise empty.
  std::optional<Branch> branch(Edges edges, const Polygon& cell, bool planned) {
    pool_.throw_if_closed();
    if (!planned) return divided(edges, cell, {});
    const size_t step = next_step_++;
    const std::optional<Branch> result = divided(edges, cell, plan_[step]);
    if (step_children_ && result) (*step_children_)[step] = result->child;
    return result;
  }

  std::optional<Branch> divided(Edges edges, const Polygon& cell, Line partition) {
    const bool planned = !is_leaf(partition);
    if (!planned) {
      collect_pieces(map_, edges, emit_context_.floor_sectors, grid_step_, pieces_);
      const auto bisector = has_many_sectors() ? bisector_of(edges, map_) : std::nullopt;
      if (!bisector) return guarded_leaf(edges, cell);
      check_depth(int(path_.size()), edges[0].a);
      partition = *bisector;
    }
    const Division division = divide_(edges, partition, int(path_.size()));
    if (division.precious) note_cut_guards(edges, partition);
    std::array<std::optional<Branch>, 2> halves;
    std::array<size_t, 2> steps;
    const auto emit_half = [&](int k) {
      path_.back() = k ? partition.reversed() : partition;
      steps[k] = next_step_;
      halves[k] = branch(division.halves[k], clipped(cell, path_.back()), planned);
    };
    path_.emplace_back();
    for (int k : {0, 1}) emit_half(k);
    for (int k : {0, 1}) {
      if (halves[k] || !halves[!k] || output_.closed || division.halves[k].empty()) continue;
      path_.back() = k ? partition.reversed() : partition;
      if (!would_leak(halves[!k]->child, division.halves[k][0].a)) continue;
      const size_t resume = std::exchange(next_step_, steps[k]);
      const bool kept = std::exchange(keep_negligible_, true);
      emit_half(k);
      keep_negligible_ = kept;
      next_step_ = resume;
    }
    path_.pop_back();
    const auto& [front, back] = halves;
    if (should_reverse(map_, partition, division)) return node(partition.reversed(), back, front);
    return node(partition, front, back);
  }

  // Whether a subtree that took over the current region would have floor there more than two units
  // from `centre`.
  bool would_leak(int32_t child, Vec centre) const {
    bool leaks = false;
    for_each_floor(map_, tree_, child, cell_of(path_), pool_,
                   [&](int32_t, const Polygon& floor) { leaks |= !stays_near(floor, centre, 2); });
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

  bool has_many_sectors() const {
    size_t changes = 0;
    for (size_t i = 1; i < pieces_.size(); ++i) {
      changes += pieces_[i].sector != pieces_[0].floor_sector ||
                 pieces_[i].floor_sector != pieces_[0].floor_sector;
    }
    return changes > kMostLeafParts;
  }

  // An engine skips a subsector whose box is out of view, and with it any polyobject inside.
  std::optional<Branch> guarded_leaf(Edges edges, const Polygon& cell) {
    const auto guard = std::ranges::find_if(edges, [](const Edge& edge) { return !edge.sides; });
    if (guard == edges.end()) return leaf(cell);
    if (pieces_.empty()) {
      const Linedef& linedef = map_.linedefs[guard->side >> 1];
      pieces_.push_back({kNone, linedef.line, {}, {}, linedef.guarded, linedef.guarded, true});
    }
    Polygon floor = polygon_of(emit_context_.bounds);
    for (const Line& line : path_) floor = clipped(floor, line);
    for (const Piece& piece : pieces_) {
      if (piece.side != kNone) floor = clipped(floor, piece.line);
    }
    std::optional<Branch> result =
        pieces_[0].side == kNone ? one_sector(pieces_, floor) : leaf(cell);
    for (const Corner& corner : floor) {
      if (result) result->box.add(nearest(corner.at));
    }
    return result;
  }

  std::optional<Branch> leaf(Polygon floor) {
    if (!keep_negligible_ && is_negligible()) return std::nullopt;
    if (!output_.closed) mark_closing_pieces(pieces_, path_);
    for (const Piece& piece : pieces_) floor = clipped(floor, piece.line);
    mix_sectors(map_, pieces_);
    std::vector<LeafPart> parts =
        cut_off_other_sectors(pieces_, map_.grid_step, output_.fractional ? 0 : 1.5);
    Polygon rest = floor;
    for (const LeafPart& part : parts) rest = clipped(rest, part.partition);
    std::optional<Branch> result = one_sector(pieces_, rest);
    for (LeafPart& part : parts) {
      const Polygon behind = clipped(floor, part.partition.reversed());
      if (!output_.fractional && part.partition == part.pieces[0].line)
        part.partition = moved_back(part.partition);
      result = attach(part, one_sector(part.pieces, behind), result);
    }
    return result;
  }

  // Whether the leaf has nothing to draw, and no more floor than rounding moves anyway.
  bool is_negligible() const {
    if (!std::all_of(pieces_.begin(), pieces_.end(), std::mem_fn(&Piece::rounds_to_point)))
      return false;
    const Point at = pieces_[0].from, reach = Point{8, 8} * grid_step_;
    Polygon floor = polygon_of({at - reach, at + reach});
    for (const Line& line : path_) floor = clipped(floor, line);
    for (const Piece& piece : pieces_) floor = clipped(floor, piece.line);
    return stays_near(floor, to_vec(at), 2.0 * grid_step_ / kUnit);
  }

  std::optional<Branch> one_sector(std::vector<Piece>& pieces, const Polygon& floor) {
    const int32_t floor_sector = pieces[0].floor_sector;
    std::vector<LeafPart> parts = cut_off_mismatched(pieces);
    // An engine takes a subsector's sector from its first seg.
    const auto names_floor_sector = [&](const Piece& p) {
      return !p.hidden && map_.sector_of(p.side) == floor_sector;
    };
    auto lead = std::ranges::find_if(
        pieces, [&](const Piece& p) { return names_floor_sector(p) && !p.rounds_to_point(); });
    if (lead == pieces.end()) lead = std::ranges::find_if(pieces, names_floor_sector);
    if (lead == pieces.end() && emit_context_.naming_side[floor_sector] != kNone) {
      // No piece has that sector, so one of the sector's other sides gets a seg of zero length
      // here.
      const Line line = map_.line_of(emit_context_.naming_side[floor_sector]);
      lead = pieces.insert(lead, {emit_context_.naming_side[floor_sector], line, line.from,
                                  line.from, floor_sector, floor_sector});
    }
    std::optional<Branch> result;
    if (lead != pieces.end()) {
      std::rotate(pieces.begin(), lead, pieces.end());
      result = subsector(pieces, floor);
    }
    for (LeafPart& part : parts) result = attach(part, subsector(part.pieces, {}), result);
    return result;
  }

  Branch loop(const Polygon& floor, const std::vector<Piece>& pieces, const Piece& lead) {
    return {Tree::kSubsector | subsector_count_++, loops_.add(floor, pieces, lead)};
  }

  std::optional<Branch> subsector(std::vector<Piece>& pieces, const Polygon& floor) {
    if (output_.closed) {
      const Piece lead = pieces[0];
      const std::vector<LeafPart> parts = cut_off_overlaps(pieces);
      std::optional<Branch> result = loop(floor, pieces, lead);
      for (const LeafPart& part : parts) result = attach(part, loop({}, part.pieces, lead), result);
      return result;
    }
    return Branch{Tree::kSubsector | subsector_count_++, segs_.add(pieces)};
  }

  // Engines send a point on a partition to its back, so that is where the rest of the leaf goes.
  std::optional<Branch> attach(const LeafPart& part, std::optional<Branch> cut_off,
                               std::optional<Branch> rest) {
    return node(part.partition.reversed(), cut_off, rest);
  }

  std::optional<Branch> node(const Line& partition, std::optional<Branch> front,
                             std::optional<Branch> back) {
    if (!front || !back) return front ? front : back;
    tree_.nodes.push_back({storable(partition, map_.grid_step),
                           {bounds_of(front->box), bounds_of(back->box)},
                           {front->child, back->child}});
    front->box.add(back->box);
    const int height = 1 + std::max(front->height, back->height);
    check_depth(height, to_vec(partition.from));
    return Branch{int32_t(tree_.nodes.size() - 1), front->box, height};
  }

  const EmitContext& emit_context_;
  const Map& map_;
  const NodeOutput output_;
  const int32_t grid_step_;  // of added vertices
  const Pool& pool_;
  Divider divide_;
  Loops loops_;
  int32_t subsector_count_ = 0;
  const Plan& plan_;
  size_t next_step_ = 0;
  StepChildren* step_children_;
  std::vector<Line> path_;  // the partitions above, each with the current region in front
  std::vector<Piece> pieces_;
  bool keep_negligible_ = false;
  Tree tree_;
  Segs segs_{map_, output_, tree_};
};

}  // namespace

EmitContext::EmitContext(const Map& source, const Survey& survey, const NodeOutput& wanted,
                         const Pool& pool)
    : map(source),
      floor_sectors(source, survey, pool),
      output(wanted),
      naming_side(map.sector_count, kNone) {
  for (Side side = 2 * map.linedef_count(); side-- > 0;) {
    bounds.add(map.line_of(side).from);
    if (!map.is_drawn(side)) continue;
    // A precious line may belong to a polyobject. Hexen follows a polyobject's outline from seg to
    // seg, and would loop for ever at one of zero length.
    Side& known = naming_side[map.sector_of(side)];
    if (known == kNone || !map.linedefs[side >> 1].precious) known = side;
  }
}

Tree emit_tree(const EmitContext& emit_context, Edges edges, const Plan& plan, const Pool& pool,
               StepChildren* step_children) {
  return NodeEmitter(emit_context, plan, pool, step_children).emit(edges);
}

Tree emit_tree(const EdgeSet& edge_set, const Plan& plan, const Survey& survey,
               const NodeOutput& output, const Pool& pool) {
  const EmitContext emit_context(edge_set.map, survey, output, pool);
  Tree tree = emit_tree(emit_context, edge_set.edges, plan, pool);
  if (tree.subsectors.empty()) throw Unbuildable("it has no side that gets a seg");
  if (tree.nodes.empty() && !output.closed) {
    if (const std::optional<Line> diagonal = diagonal_of(edge_set))
      tree = emit_tree(emit_context, edge_set.edges, {*diagonal, {}, {}}, pool);
    if (tree.nodes.empty()) add_root(emit_context, tree);
  }
  place_things(emit_context, tree);
  return tree;
}

}  // namespace bspforge
