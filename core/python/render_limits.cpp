// Counting what vanilla's renderer uses.
#include "base/rows.hpp"
#include "base/task.hpp"
#include "python/bindings.hpp"
#include "render_limits/sweep.hpp"

namespace bspforge::python {
namespace {

using ViewRow =
    std::tuple<int32_t, int32_t, int32_t, int32_t, int32_t, int32_t, render_limits::Counts>;
using AreaRow = std::pair<ViewRow, std::tuple<int32_t, int32_t, int32_t, int32_t>>;

ViewRow row_of(const render_limits::Sample& sample) {
  const render_limits::View& view = sample.view;
  return {
      view.at.x >> 16, view.at.y >> 16, view.eye >> 16, view.angle >> render_limits::kAngleShift,
      view.doors,      view.state,      sample.counts};
}

render_limits::View view_of(const ViewRow& row) {
  using namespace render_limits;
  const auto& [x, y, eye, angle, doors, state, counts] = row;
  return {{x * kOne, y * kOne}, eye * kOne, Angle(angle) << kAngleShift, Doors(doors), state};
}

std::vector<ViewRow> view_rows(const std::vector<render_limits::Sample>& samples) {
  std::vector<ViewRow> rows;
  std::ranges::transform(samples, std::back_inserter(rows), row_of);
  return rows;
}

}  // namespace

void bind_render_limits(nb::module_& m) {
  using namespace render_limits;

  nb::class_<Surfaces>(m, "Surfaces", "What the renderer knows of a map, apart from its tree.");
  m.def(
      "make_surfaces",
      [](const Map& map, nb::bytes vertices, nb::bytes sidedefs,
         const std::vector<std::pair<nb::bytes, nb::bytes>>& rows, int32_t eye, int32_t height,
         int32_t stored_drawsegs) {
        std::vector<State> states;
        for (const auto& [shut, open] : rows)
          states.push_back({rows_of<Sector>(shut), rows_of<Sector>(open)});
        return std::shared_ptr<Surfaces>(
            new Surfaces{map, rows_of<Position>(vertices), rows_of<Sidedef>(sidedefs),
                         with_marks(std::move(states)), eye, height, stored_drawsegs});
      },
      "map"_a, "vertices"_a, "sidedefs"_a, "states"_a, "eye"_a, "height"_a, "stored_drawsegs"_a,
      "Takes rows of int32; see core/render_limits/surfaces.hpp.");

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
      "One view: x, y, eye height, angle in 256ths, whether doors are open, the state, and the "
      "four counts.");
  m.def(
      "look_later",
      [](const Surfaces& surfaces, const RenderTree& tree, int16_t x, int16_t y, uint8_t angle) {
        return view_rows(look_later(surfaces, tree, x, y, angle));
      },
      "surfaces"_a, "tree"_a, "x"_a, "y"_a, "angle"_a,
      "That view in the states after the first, wherever a player can stand there.");
  m.def(
      "movers_in_view",
      [](const Surfaces& surfaces, const RenderTree& tree, const ViewRow& row) {
        Renderer renderer(surfaces);
        renderer.count(tree, view_of(row));
        return renderer.movers();
      },
      "surfaces"_a, "tree"_a, "view"_a,
      "The sectors that move and have a part in its counts; some more than once.");
  m.def(
      "sketch_view",
      [](const Surfaces& surfaces, const RenderTree& tree, const ViewRow& row) {
        const Sketch sketch = Renderer(surfaces).sketch(tree, view_of(row));
        return std::tuple(to_bytes(sketch.planes), to_bytes(sketch.walls), to_bytes(sketch.pixels));
      },
      "surfaces"_a, "tree"_a, "view"_a,
      "Its visplanes, drawsegs and pixels, as the rows of core/render_limits/sketch.hpp.");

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
            std::ranges::transform(s.worst, rows.begin(), view_rows);
            return rows;
          },
          "For each count, the worst views, in the form that `look` returns.")
      .def_prop_ro(
          "areas",
          [](const Sweep& s) {
            std::array<std::vector<AreaRow>, kResources> rows;
            for (int r = 0; r < kResources; ++r) {
              for (const auto& [worst, box, cells] : s.areas[r])
                rows[r].push_back({row_of(worst), {box.low.x, box.low.y, box.high.x, box.high.y}});
            }
            return rows;
          },
          "For each count, the areas that overflow: the worst view, and the box's corners.")
      .def(
          "area_cells",
          [](const Sweep& s, int resource, size_t area) {
            return s.areas.at(resource).at(area).cells;
          },
          "resource"_a, "area"_a)
      .def_prop_ro(
          "climbed", [](const Sweep& s) { return to_bytes(s.climbed); },
          "The samples at which its climbs ended.")
      .def(
          "near_limit",
          [](const Sweep& s) {
            std::vector<Sample> all;
            for (size_t i = 0; i < s.blocks.value().size(); ++i)
              std::ranges::copy((*s.blocks)[i].near_limit, std::back_inserter(all));
            return to_bytes(all);
          },
          "In a detailed sweep, the grid's samples that are near a limit or past one.");
  bind_waitable<Task<Sweep>>(m, "SweepTask", "A sweep in progress.")
      .def("progress", &Task<Sweep>::progress)
      .def("result", &Task<Sweep>::result, nb::rv_policy::reference_internal, WithoutGil());
  m.def(
      "start_sweep",
      [](Pool& pool, const Surfaces& surfaces, const RenderTree& tree, int32_t step,
         const Counts& limits, bool detailed) {
        return Task<Sweep>::start(pool, false,
                                  [surfaces, tree, step, limits, detailed](const Context& context) {
                                    return sweep(surfaces, tree, step, limits, detailed, context);
                                  });
      },
      "pool"_a, "surfaces"_a, "tree"_a, "step"_a, "limits"_a, "detailed"_a);
}

}  // namespace bspforge::python
