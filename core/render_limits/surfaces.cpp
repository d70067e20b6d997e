#include "render_limits/surfaces.hpp"

namespace bspforge::render_limits {

std::vector<State> with_marks(std::vector<State> states) {
  const State& start = states.at(0);
  for (size_t i = 0; i < start[kShut].size(); ++i) {
    bool moves = false;
    for (State& state : states) {
      const bool is_door = !state[kShut].at(i).looks_like(state[kOpen].at(i));
      for (Doors doors : {kShut, kOpen}) {
        Sector& sector = state[doors][i];
        const bool moved =
            !sector.looks_like(start[kShut][i]) && !sector.looks_like(start[kOpen][i]);
        sector.marks |= is_door * Sector::kDoor | moved * Sector::kMoved;
        moves |= !sector.looks_like(start[doors][i]);
      }
    }
    for (State& state : states) {
      for (Doors doors : {kShut, kOpen}) state[doors][i].marks |= moves * Sector::kMoves;
    }
  }
  return states;
}

size_t count_planes(const std::vector<State>& states) {
  int32_t last = 0;
  for (const State& state : states) {
    for (const std::vector<Sector>& sectors : state) {
      for (const Sector& sector : sectors)
        last = std::max({last, sector.floor_plane, sector.ceiling_plane});
    }
  }
  return size_t(last) + 1;
}

}  // namespace bspforge::render_limits
