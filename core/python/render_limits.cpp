// Counting what vanilla's renderer uses.
#include "base/rows.hpp"
#include "base/task.hpp"
#include "python/bindings.hpp"
#include "render_limits/sweep.hpp"

namespace bspforge::python {
namespace {

using ViewRow = std::tuple<int32_t, int32_t, int32_t, int32_t, int32_t, render_limits::Counts>;

ViewRow row_of(const render_limits::Sample& sample) {
  const render_limits::View& view = sample.view;
  return {view.at.x >> 16, view.at.y >> 16,
          view.eye >> 16,  view.angle >> render_limits::kAngleShift,
          view.doors,      sample.counts};
}

}  // namespace

void bind_render_limits(nb::module_& m) {
  using namespace render_limits;

  nb::class_<Surfaces>(m, "Surfaces", "What the renderer knows of a map, apart from its tree.");
  m.def(
      "make_surfaces",
      [](const Map& map, nb::bytes vertices, nb::bytes sidedefs, nb::bytes shut, nb::bytes open,
         int32_t eye, int32_t height, int32_t stored_drawsegs) {
        return std::shared_ptr<Surfaces>(
            new Surfaces{map,
                         rows_of<Position>(vertices),
                         rows_of<Sidedef>(sidedefs),
                         {rows_of<Sector>(shut), rows_of<Sector>(open)},
                         eye,
                         height,
                         stored_drawsegs});
      },
      "map"_a, "vertices"_a, "sidedefs"_a, "shut"_a, "open"_a, "eye"_a, "height"_a,
      "stored_drawsegs"_a, "Takes rows of int32; see core/render_limits/surfaces.hpp.");

  nb::class_<RenderTree>(m, "RenderTree", "A tree as the renderer walks it.");
  m.def(
      "make_render_tree",
      [](const Surfaces& surfaces, nb::bytes segs, nb::bytes subsectors, nb::bytes nodes) {
        return RenderTree(surfaces, tree_of(segs, subsectors, nodes));
      },
      "surfaces"_a, "segs"_a, "subsectors"_a, "nodes"_a);
  m.def(
      "look",
      [](const Surfaces& surfaces, const RenderTree& tree, int16_t x, int16_t y, uint8_t angle,
         bool open) { return row_of(look(surfaces, tree, x, y, angle, open ? kOpen : kShut)); },
      "surfaces"_a, "tree"_a, "x"_a, "y"_a, "angle"_a, "open"_a,
      "One view: x, y, eye height, angle in 256ths, whether doors are open, and the four counts.");

  nb::class_<Sweep>(m, "Sweep", "The counts of views from all over a map.")
      .def_prop_ro(
          "grid",
          [](const Sweep& s) {
            return std::tuple(s.grid.origin.x, s.grid.origin.y, s.grid.columns, s.grid.rows);
          },
          "The origin's x and y, and the numbers of columns and rows.")
      .def_prop_ro(
          "heat", [](const Sweep& s) { return to_bytes(s.heat); },
          "Each cell's four highest counts, as uint16.")
      .def_ro("views", &Sweep::views)
      .def_ro("overflowing", &Sweep::overflowing)
      .def_prop_ro(
          "worst",
          [](const Sweep& s) {
            std::array<std::vector<ViewRow>, kResources> rows;
            for (int r = 0; r < kResources; ++r)
              std::ranges::transform(s.worst[r], std::back_inserter(rows[r]), row_of);
            return rows;
          },
          "For each count, the worst views, in the form that `look` returns.");
  bind_waitable<Task<Sweep>>(m, "SweepTask", "A sweep in progress.")
      .def("progress", &Task<Sweep>::progress)
      .def("result", &Task<Sweep>::result, nb::rv_policy::reference_internal, WithoutGil());
  m.def(
      "start_sweep",
      [](Pool& pool, const Surfaces& surfaces, const RenderTree& tree, int32_t step,
         const Counts& limits) {
        return Task<Sweep>::start(pool, false,
                                  [surfaces, tree, step, limits](const Context& context) {
                                    return sweep(surfaces, tree, step, limits, context);
                                  });
      },
      "pool"_a, "surfaces"_a, "tree"_a, "step"_a, "limits"_a);
}

}  // namespace bspforge::python
