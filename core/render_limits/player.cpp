#include "render_limits/player.hpp"

namespace bspforge::render_limits {
namespace {

// Doom's values: the player's radius, the highest step (P_TryMove), and the least distance from the
// eye to the ceiling (P_CalcHeight).
constexpr int32_t kRadius = 16, kStep = 24, kCeilingClearance = 4;

Point to_point(Position p) { return {p.x >> (16 - kFractionBits), p.y >> (16 - kFractionBits)}; }

Fixed eye_in(const Surfaces& surfaces, const Sector& sector) {
  return std::max(std::min(sector.floor + surfaces.eye, sector.ceiling - kCeilingClearance),
                  -32768) *
         kOne;
}

}  // namespace

bool is_in_void(const Surfaces& surfaces, Position at) {
  return surfaces.locator.sector_at(to_point(at)) == kNone;
}

Fixed eye_at(const Surfaces& surfaces, const RenderTree& render_tree, Position at, Doors doors,
             int32_t state) {
  return eye_in(surfaces, surfaces.states[state][doors][render_tree.subsector_at(at).sector]);
}

std::optional<Fixed> standing_eye_at(const Surfaces& surfaces, const RenderTree& render_tree,
                                     Position at, Doors doors, int32_t state) {
  const std::vector<Sector>& sectors = surfaces.states[state][doors];
  const RenderTree::Subsector& subsector = render_tree.subsector_at(at);
  const Sector& own = sectors[subsector.sector];
  if (!(own.marks & Sector::kReachable)) return std::nullopt;
  const Point centre = to_point(at);
  for (const RenderTree::Seg& seg :
       std::span(render_tree.segs).subspan(subsector.first, subsector.count)) {
    const Line line{to_point(seg.from), to_point(seg.to) - to_point(seg.from)};
    if (seg.sidedef.behind == kNone && line.side(centre) < 0) return std::nullopt;  // in the void
  }

  const Point reach{kRadius * kUnit - 1, kRadius * kUnit - 1};
  const Box body{centre - reach, centre + reach};
  int32_t floor = own.floor, ceiling = own.ceiling;
  bool blocked = false;
  surfaces.index.search([&](const Box& box) { return !blocked && body.touches(box); },
                        [&](int32_t number) {
                          const Linedef& linedef = surfaces.map.linedefs[number];
                          if (linedef.is_bridge() || !passes_through(linedef.line, body)) return;
                          blocked = linedef.sides() != kBothSides ||
                                    surfaces.sidedefs[2 * number].marks & Sidedef::kImpassable;
                          if (blocked) return;
                          for (int32_t sector : linedef.sector) {
                            floor = std::max(floor, sectors[sector].floor);
                            ceiling = std::min(ceiling, sectors[sector].ceiling);
                          }
                        });
  if (blocked || floor > own.floor + kStep || ceiling - floor < surfaces.height)
    return std::nullopt;
  // A subsector's segs need not enclose it, so the point may still be in the void.
  if (is_in_void(surfaces, at)) return std::nullopt;
  return eye_in(surfaces, own);
}

}  // namespace bspforge::render_limits
