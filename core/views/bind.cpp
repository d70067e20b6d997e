#include "views/bind.hpp"

#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "base/rows.hpp"
#include "base/task.hpp"
#include "views/sweep.hpp"

namespace nb = nanobind;
using namespace nb::literals;

namespace bspforge::views {
namespace {

using Unlocked = nb::call_guard<nb::gil_scoped_release>;

// x, y, eye, angle in 256ths, doors, counts
using Row = std::tuple<int32_t, int32_t, int32_t, int32_t, int32_t, Counts>;

Row row_of(const Sample& sample) {
  const View& view = sample.view;
  return {view.at.x >> 16,           view.at.y >> 16, view.eye >> 16,
          view.angle >> kAngleShift, view.doors,      sample.counts};
}

std::vector<int32_t> sectors_at(const Map& map,
                                const std::vector<std::pair<int16_t, int16_t>>& points) {
  const Locator locator(map);
  std::vector<int32_t> sectors;
  for (const auto& [x, y] : points) sectors.push_back(locator.sector_at(Point{x, y} * kUnit));
  return sectors;
}

}  // namespace

void bind(nb::module_& m) {
  m.def("sectors_at", &sectors_at, "map"_a, "points"_a, Unlocked());

  nb::class_<Surfaces>(m, "Surfaces");
  m.def(
      "make_surfaces",
      [](const Map& map, nb::bytes vertices, nb::bytes faces, nb::bytes shut, nb::bytes open,
         int32_t eye, int32_t height, int32_t stored_drawsegs) {
        return std::shared_ptr<Surfaces>(
            new Surfaces{map,
                         rows_of<Position>(vertices),
                         rows_of<Face>(faces),
                         {rows_of<Sector>(shut), rows_of<Sector>(open)},
                         eye,
                         height,
                         stored_drawsegs});
      },
      "map"_a, "vertices"_a, "faces"_a, "shut"_a, "open"_a, "eye"_a, "height"_a,
      "stored_drawsegs"_a);

  nb::class_<Scene>(m, "Scene");
  m.def(
      "make_scene",
      [](const Surfaces& surfaces, nb::bytes segs, nb::bytes subsectors, nb::bytes nodes) {
        return Scene(surfaces, tree_of(segs, subsectors, nodes));
      },
      "surfaces"_a, "segs"_a, "subsectors"_a, "nodes"_a);

  m.def(
      "look",
      [](const Surfaces& surfaces, const Scene& scene, int16_t x, int16_t y, uint8_t angle,
         bool open) {
        const Position at{x * kOne, y * kOne};
        const Doors doors = open ? kOpen : kShut;
        const View view{at, eye_at(surfaces, scene, at, doors), Angle(angle) << kAngleShift, doors};
        return row_of({view, Renderer(surfaces).count(scene, view)});
      },
      "surfaces"_a, "scene"_a, "x"_a, "y"_a, "angle"_a, "open"_a);

  nb::class_<Sweep>(m, "Sweep")
      .def_prop_ro("grid",
                   [](const Sweep& s) {
                     return std::tuple(s.grid.origin.x, s.grid.origin.y, s.grid.columns,
                                       s.grid.rows);
                   })
      .def_prop_ro("heat",
                   [](const Sweep& s) {
                     return nb::bytes(s.heat.data(), s.heat.size() * sizeof(s.heat[0]));
                   })
      .def_ro("views", &Sweep::views)
      .def_ro("overflowing", &Sweep::overflowing)
      .def_prop_ro("worst", [](const Sweep& s) {
        std::array<std::vector<Row>, kResources> rows;
        for (int r = 0; r < kResources; ++r)
          std::ranges::transform(s.worst[r], std::back_inserter(rows[r]), row_of);
        return rows;
      });
  nb::class_<Task<Sweep>>(m, "Sweeping")
      .def("wait", &Task<Sweep>::wait, "seconds"_a, Unlocked())
      .def("progress", &Task<Sweep>::progress)
      .def("result", &Task<Sweep>::result, nb::rv_policy::reference_internal, Unlocked());
  m.def(
      "start_sweep",
      [](Pool& pool, const Surfaces& surfaces, const Scene& scene, int32_t step,
         const Counts& limits) {
        return Task<Sweep>::start(pool, false,
                                  [surfaces, scene, step, limits](const Context& context) {
                                    return sweep(surfaces, scene, step, limits, context);
                                  });
      },
      "pool"_a, "surfaces"_a, "scene"_a, "step"_a, "limits"_a);
}

}  // namespace bspforge::views
