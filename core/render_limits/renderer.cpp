// The names that start with R_ are those of the functions in id Software's Doom source whose
// arithmetic each step reproduces.
#include "render_limits/renderer.hpp"

#include <utility>

namespace bspforge::render_limits {

// What is the same for all of a seg's drawsegs.
struct Renderer::Wall {
  Angle normal;
  Fixed distance;                            // of its line
  Fixed top, bottom, back_top, back_bottom;  // from the eye
  bool solid, ends_ceiling, ends_floor, has_upper, has_lower;
  int32_t openings;  // for each column
  bool is_one_sided;
};

Renderer::Renderer(const Surfaces& surfaces)
    : surfaces_(surfaces),
      tables_(surfaces.tables),
      places_(surfaces.planes),
      is_met_(surfaces.states[0][kShut].size()) {}

Sketch Renderer::sketch(const RenderTree& render_tree, const View& view) {
  Sketch result;
  sketch_ = &result;
  count(render_tree, view);
  sketch_ = nullptr;
  return result;
}

void Renderer::begin(const View& view) {
  constexpr int32_t kScreenEdges = 2;
  sectors_ = surfaces_.states[view.state][view.doors].data();
  movers_.clear();
  frame_.view = view;
  frame_.counts = {0, 0, frame_.solid_segs = kScreenEdges, 0};
  frame_.met_door = false;
  frame_.solid = {};
  frame_.clipping.above.fill(-1);
  frame_.clipping.below.fill(kRows);
  frame_.planes.clear();
}

void Renderer::resume(const Frame& frame) {
  sectors_ = surfaces_.states[frame.view.state][frame.view.doors].data();
  movers_.clear();
  frame_ = frame;
  for (size_t i = 0; i < frame.planes.size(); ++i) places_[frame.planes[i].kind] = int32_t(i);
}

std::vector<int32_t> Renderer::take_met() {
  std::vector<int32_t> met;
  for (size_t i = 0; i < is_met_.size(); ++i) {
    if (std::exchange(is_met_[i], false)) met.push_back(int32_t(i));
  }
  return met;
}

Angle Renderer::angle_to(Position p) const {
  return tables_.point_to_angle(minus(p.x, frame_.view.at.x), minus(p.y, frame_.view.at.y));
}

// The columns between two angles that are less than half a turn apart, clipped to the field of view
// as in R_AddLine.
Renderer::Span Renderer::project(Angle left, Angle right) const {
  ++projections_;
  const Angle width = left - right, half = tables_.half_field();
  const Angle from_right_edge = left - frame_.view.angle + half;
  const Angle from_left_edge = half - (right - frame_.view.angle);
  for (Angle reach : {from_right_edge, from_left_edge}) {
    if (reach > 2 * half && reach - 2 * half >= width) return {0, 0};
  }
  return {tables_.column(std::min(from_right_edge, 2 * half) - half),
          tables_.column(half - std::min(from_left_edge, 2 * half))};
}

// Follows R_CheckBBox, with the box widened by `margin` on each side.
bool Renderer::may_show(const RenderTree::Bounds& box, Angle margin) const {
  const Position at = frame_.view.at;
  const bool west = at.x <= box.left, east = !west && at.x >= box.right;
  const bool north = at.y >= box.top, south = !north && at.y <= box.bottom;
  if (!(west || east || north || south)) return true;
  // The two corners that bound its outline.
  const Angle left = angle_to({north || (east && !south) ? box.right : box.left,
                               west || (north && !east) ? box.top : box.bottom});
  const Angle right = angle_to({south || (east && !north) ? box.right : box.left,
                                east || (north && !west) ? box.top : box.bottom});
  if (left - right + 2 * margin >= kHalf) return true;
  const Span span = project(left + margin, right - margin);
  return frame_.solid.next_gap(span.first) < span.stop;
}

// Whether the engine would draw no seg that lies in the box, whatever it rounds. Its angles are
// good to a thousandth of a radian, except to points that are very near, or so far that a number
// wraps.
bool Renderer::is_surely_hidden(const RenderTree::Bounds& box) const {
  constexpr int64_t kNear = 16 * kOne, kSlopeWraps = 8192 * kOne, kOffsetWraps = INT32_MAX;
  constexpr Angle kMargin = 1 << 21;
  const int64_t x = frame_.view.at.x, y = frame_.view.at.y;
  const int64_t across = std::max(x - box.left, box.right - x);
  const int64_t up = std::max(y - box.bottom, box.top - y);
  return std::max({box.left - x, x - box.right, box.bottom - y, y - box.top}) >= kNear &&
         std::min(across, up) < kSlopeWraps && std::max(across, up) < kOffsetWraps &&
         !may_show(box, kMargin);
}

// Follows R_FindPlane.
int32_t Renderer::find_plane(int32_t kind) {
  int32_t& place = places_[kind];
  if (size_t(place) < frame_.planes.size() && frame_.planes[place].kind == kind) return place;
  ++frame_.counts[kVisplanes];
  frame_.planes.push_back({kind, {}});
  return place = int32_t(frame_.planes.size() - 1);
}

const Sector& Renderer::meet(int32_t number) {
  const Sector& sector = sectors_[number];
  is_met_[number] = true;
  frame_.met_door |= (sector.marks & Sector::kDoor) != 0;
  if (sector.marks & Sector::kMoves) movers_.push_back(number);
  return sector;
}

// Follows R_Subsector.
void Renderer::visit(const RenderTree& render_tree, const RenderTree::Subsector& subsector) {
  const Sector& sector = meet(subsector.sector);
  const Fixed eye = frame_.view.eye;
  const int32_t floor = sector.floor * kOne < eye ? find_plane(sector.floor_plane) : kNone;
  const int32_t ceiling =
      sector.ceiling * kOne > eye || sector.sky ? find_plane(sector.ceiling_plane) : kNone;
  floor_ = floor == kNone ? nullptr : &frame_.planes[floor].used;
  ceiling_ = ceiling == kNone ? nullptr : &frame_.planes[ceiling].used;
  first_floor_ = floor_;
  first_ceiling_ = ceiling_;
  if (sketch_) [[unlikely]] {
    if (floor_) sketch_->find_plane(subsector.sector, sector, Sketch::kFloor);
    if (ceiling_) sketch_->find_plane(subsector.sector, sector, Sketch::kCeiling);
  }
  if (subsector.run == kNone) {
    add_segs(render_tree, subsector.first, subsector.count, sector);
  } else {
    // The engine tries every seg. Leaving out those that it would not draw changes no count.
    for (int32_t i = subsector.run; i < render_tree.runs[subsector.run].after;) {
      const RenderTree::Run& run = render_tree.runs[i];
      const bool is_hidden = is_surely_hidden(run.bounds);
      if (!is_hidden && run.count <= RenderTree::Run::kShort)
        add_segs(render_tree, run.first, run.count, sector);
      i = is_hidden ? run.after : i + 1;
    }
  }
  frame_.counts[kSolidSegs] = std::max(frame_.counts[kSolidSegs], frame_.solid_segs);
}

void Renderer::add_segs(const RenderTree& render_tree, int32_t first, int32_t count,
                        const Sector& front) {
  for (seg_ = first; seg_ < first + count; ++seg_) add_seg(render_tree.segs[seg_], front);
}

// Follows R_AddLine, R_ClipSolidWallSegment and R_ClipPassWallSegment.
void Renderer::add_seg(const RenderTree::Seg& seg, const Sector& front) {
  const Angle left = angle_to(seg.from), right = angle_to(seg.to);
  if (left - right >= kHalf) return;
  const auto [first, stop] = project(left, right);
  Columns& solid = frame_.solid;
  int32_t x = solid.next_gap(first);
  if (x >= stop) return;

  const Sector* back = seg.sidedef.behind == kNone ? nullptr : &meet(seg.sidedef.behind);
  if (back) {
    const bool flush =
        back->floor == front.floor && back->ceiling == front.ceiling && front.floor < front.ceiling;
    const bool alike =
        back->floor_look == front.floor_look && back->ceiling_look == front.ceiling_look;
    if (flush && alike && !(seg.sidedef.marks & Sidedef::kMiddle)) return;
  }
  const Wall wall = wall_of(seg, left, front, back);
  int32_t runs_met = x > first || first == 0 || solid.has(first - 1);
  while (x < stop) {
    const int32_t run = solid.next_member(x);
    add_drawseg(wall, {x, std::min(run, stop)});
    runs_met += run <= stop;
    x = solid.next_gap(run);
  }
  if (!wall.solid) return;
  solid.add(first, stop);
  if (sketch_) [[unlikely]]
    sketch_->walls.back().stands_free = runs_met == 0;
  // When solid ranges merge, R_ClipSolidWallSegment shrinks its list by one entry too few.
  frame_.solid_segs += runs_met == 0 ? 1 : std::min(0, 2 - runs_met);
}

// The part of R_StoreWallRange that does not depend on the columns.
Renderer::Wall Renderer::wall_of(const RenderTree::Seg& seg, Angle left, const Sector& front,
                                 const Sector* back) const {
  const View& view = frame_.view;
  const Angle obliqueness = std::min(magnitude(Fixed(seg.normal - left)), kQuarter);
  const Fixed reach = tables_.distance(minus(seg.from.x, view.at.x), minus(seg.from.y, view.at.y));
  const auto from_eye = [&](int32_t height) { return minus(height * kOne, view.eye); };
  Wall wall{seg.normal,
            fixed_mul(reach, tables_.sine(kQuarter - obliqueness)),
            from_eye(front.ceiling),
            from_eye(front.floor),
            0,
            0,
            true,
            ceiling_ != nullptr,
            floor_ != nullptr,
            false,
            false,
            0,
            !back};
  if (!back) return wall;

  wall.back_top = from_eye(back->ceiling);
  wall.back_bottom = from_eye(back->floor);
  if (front.sky && back->sky) wall.top = wall.back_top;  // no wall hangs between two skies
  const bool shut_above = back->ceiling <= front.floor, shut_below = back->floor >= front.ceiling;
  wall.solid = shut_above || shut_below;
  wall.ends_ceiling &=
      wall.solid || wall.back_top != wall.top || back->ceiling_look != front.ceiling_look;
  wall.ends_floor &=
      wall.solid || back->floor != front.floor || back->floor_look != front.floor_look;
  wall.has_upper = wall.back_top < wall.top && seg.sidedef.marks & Sidedef::kUpper;
  wall.has_lower = wall.back_bottom > wall.bottom && seg.sidedef.marks & Sidedef::kLower;

  // The engine saves a column's clipping in `openings` wherever the wall could hide a part of a
  // sprite or of its own masked middle texture.
  const bool masked = seg.sidedef.marks & Sidedef::kMiddle;
  const bool hides_above = front.ceiling < back->ceiling || wall.back_top < 0;
  const bool hides_below = front.floor > back->floor || wall.back_bottom > 0;
  wall.openings =
      masked + (!shut_below && (masked || hides_above)) + (!shut_above && (masked || hides_below));
  return wall;
}

// R_CheckPlane: a visplane holds one range of rows in each column, so using a column twice takes a
// new visplane.
Columns* Renderer::check_plane(Columns*& plane, Sketch::Surface surface, Span span) {
  if (plane->next_member(span.first) >= span.stop) return plane;
  ++frame_.counts[kVisplanes];
  if (sketch_) [[unlikely]]
    sketch_->split_plane(surface);
  Columns& spare = surface == Sketch::kFloor ? spare_floor_ : spare_ceiling_;
  spare = {};
  return plane = &spare;
}

// The rest of R_StoreWallRange.
void Renderer::add_drawseg(const Wall& wall, Span span) {
  const bool stored = ++frame_.counts[kDrawsegs] <= surfaces_.stored_drawsegs;
  if (traces_) {
    const auto clashes = [&](bool ends, const Columns* plane) {
      return stored && ends && plane->next_member(span.first) < span.stop;
    };
    traces_->push_back({seg_, uint8_t(clashes(wall.ends_floor, first_floor_) |
                                      clashes(wall.ends_ceiling, first_ceiling_) << 1)});
  }
  const int32_t openings = stored * wall.openings * (span.stop - span.first);
  if (sketch_) [[unlikely]] {
    const bool has_step = wall.back_top != wall.top || wall.back_bottom != wall.bottom;
    sketch_->walls.push_back({seg_, openings, false, !wall.is_one_sided && has_step});
  }
  if (!stored) return;
  frame_.counts[kOpenings] += openings;

  // The arithmetic of R_ScaleFromGlobalAngle, with its clamps.
  const auto scale_at = [&](int32_t column) {
    const Angle ray = tables_.ray(column) + kQuarter;
    const Fixed numerator = kColumns / 2 * tables_.sine(ray + frame_.view.angle - wall.normal);
    const Fixed denominator = fixed_mul(wall.distance, tables_.sine(ray));
    return denominator > numerator >> 16
               ? std::clamp(fixed_div(numerator, denominator), 256, 64 * kOne)
               : 64 * kOne;
  };
  const int32_t last = span.stop - 1;
  const Fixed scale = scale_at(span.first);
  const Fixed step = last > span.first ? (scale_at(last) - scale) / (last - span.first) : 0;
  Columns* ceiling = wall.ends_ceiling ? check_plane(ceiling_, Sketch::kCeiling, span) : nullptr;
  Columns* floor = wall.ends_floor ? check_plane(floor_, Sketch::kFloor, span) : nullptr;
  const auto edge = [&](Fixed height, bool up) { return WallEdge(height, scale, step, up); };
  const Drawseg drawseg{span.first,
                        span.stop,
                        edge(wall.top, true),
                        edge(wall.bottom, false),
                        edge(wall.back_top, false),
                        edge(wall.back_bottom, true),
                        wall.has_upper,
                        wall.has_lower,
                        ceiling,
                        floor};
  if (sketch_) [[unlikely]]
    sketch_->paint(drawseg, frame_.clipping, wall.is_one_sided);
  frame_.clipping.add(drawseg);
}

}  // namespace bspforge::render_limits
