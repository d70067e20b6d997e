#include "render_limits/sketch.hpp"

#include <algorithm>

namespace bspforge::render_limits {

void Sketch::find_plane(int32_t number, const Sector& sector, Surface surface) {
  const bool is_floor = surface == kFloor;
  entered_[surface] = {number, surface, is_floor ? sector.floor : sector.ceiling, false};
  const auto [first, is_new] = first_of_kind_.try_emplace(
      is_floor ? sector.floor_plane : sector.ceiling_plane, planes.size());
  if (is_new) planes.push_back(entered_[surface]);
  current_[surface] = first->second;
}

void Sketch::split_plane(Surface surface) {
  current_[surface] = planes.size();
  planes.push_back(entered_[surface]);
  planes.back().is_piece = true;
}

// The rows are those of R_RenderSegLoop.
void Sketch::paint(const Drawseg& d, const Clipping& clipping, bool is_one_sided) {
  const auto label = [](size_t place) { return uint16_t(place < UINT16_MAX ? place + 1 : 0); };
  const uint16_t wall = label(walls.size() - 1);
  for (int32_t x = d.first, offset = 0; x < d.stop; ++x, ++offset) {
    const int32_t first_free = std::max(clipping.above[x] + 1, 0);
    const int32_t last_free = std::min<int32_t>(clipping.below[x], kRows) - 1;
    const auto fill = [&](int32_t from, int32_t to, uint16_t Pixel::* field, uint16_t value) {
      for (int32_t y = std::max(from, first_free); y <= std::min(to, last_free); ++y)
        pixels[x * kRows + y].*field = value;
    };
    const int32_t top = d.top.at(offset), bottom = d.bottom.at(offset);
    if (d.ceiling) fill(0, top - 1, &Pixel::plane, label(current_[kCeiling]));
    if (d.floor) fill(bottom + 1, kRows, &Pixel::plane, label(current_[kFloor]));
    if (is_one_sided) fill(top, bottom, &Pixel::wall, wall);
    if (d.has_upper) fill(top, d.back_top.at(offset), &Pixel::wall, wall);
    if (d.has_lower) fill(d.back_bottom.at(offset), bottom, &Pixel::wall, wall);
    if (!is_one_sided && !d.has_upper && !d.has_lower) {
      const int32_t edge = d.floor || !d.ceiling ? bottom + 1 : top - 1;
      fill(edge, edge, &Pixel::wall, wall);
    }
  }
}

}  // namespace bspforge::render_limits
