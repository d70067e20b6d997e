// One view in full: each visplane and drawseg, where it comes from, and the pixels that it covers.
#pragma once

#include <unordered_map>
#include <vector>

#include "render_limits/clipping.hpp"
#include "render_limits/surfaces.hpp"

namespace bspforge::render_limits {

// The Renderer fills it in as it counts. Plane, Wall and Pixel are rows that Python reads.
class Sketch {
 public:
  enum Surface { kFloor, kCeiling };

  struct Plane {
    int32_t sector, surface, height;
    int32_t is_piece;  // an earlier visplane of its kind had taken its columns
  };
  struct Wall {
    int32_t seg;
    int32_t openings;
    int32_t stands_free;  // it took a new entry in the list of solid segs
    int32_t has_step;     // the floor or the ceiling behind it has another height
  };
  // Numbers in `planes` and `walls` plus one, or 0. A drawseg that draws no wall has the row at
  // which the floor, or else the ceiling, ends.
  struct Pixel {
    uint16_t plane, wall;
  };

  std::vector<Plane> planes;
  std::vector<Wall> walls;
  std::vector<Pixel> pixels = std::vector<Pixel>(kColumns * kRows);  // column by column

  // A subsector of this sector shows this surface.
  void find_plane(int32_t number, const Sector& sector, Surface surface);

  // The current subsector's surface goes on in a new visplane.
  void split_plane(Surface surface);

  // Paints the last of `walls`, before it narrows the clipping.
  void paint(const Drawseg& drawseg, const Clipping& clipping, bool is_one_sided);

 private:
  std::unordered_map<int32_t, size_t> first_of_kind_;
  std::array<Plane, 2> entered_{};
  std::array<size_t, 2> current_{};  // places in `planes`
};

}  // namespace bspforge::render_limits
