// Trying edits to a swept map. Samples go as rows of int32; see core/render_limits/sampling.hpp.
#include "base/rows.hpp"
#include "base/task.hpp"
#include "fixes/sight.hpp"
#include "python/bindings.hpp"

namespace bspforge::python {

void bind_fixes(nb::module_& m) {
  using namespace fixes;
  using render_limits::Resource, render_limits::Sweep;
  using SamplesTask = Task<std::vector<Sample>>;

  bind_waitable<SamplesTask>(m, "SamplesTask", "A sweep of some cells in progress.")
      .def("result", [](const SamplesTask& task) { return to_bytes(task.result()); });
  nb::class_<Trials>(m, "Trials", "A swept map to edit; see core/fixes/trials.hpp.")
      .def(
          "edit", [](Trials& self, nb::bytes rows) { self.edit(rows_of<SectorEdit>(rows)); },
          "rows"_a)
      .def(
          "recount",
          [](const Trials& self, Pool& pool, nb::bytes rows) {
            std::vector<Sample> samples = rows_of<Sample>(rows);
            self.recount(samples, pool);
            return to_bytes(samples);
          },
          "pool"_a, "samples"_a)
      .def(
          "samples_by_sector",
          [](const Trials& self, Pool& pool, nb::bytes rows) {
            std::vector<nb::bytes> lists;
            for (const auto& numbers : self.samples_by_sector(rows_of<Sample>(rows), pool))
              lists.push_back(to_bytes(numbers));
            return lists;
          },
          "pool"_a, "samples"_a)
      .def(
          "drawn_segs",
          [](const Trials& self, Pool& pool, nb::bytes rows) {
            return self.drawn_segs(rows_of<Sample>(rows), pool);
          },
          "pool"_a, "samples"_a)
      .def(
          "start_sweep",
          [](const Trials& self, Pool& pool) {
            return Task<Sweep>::start(pool, false,
                                      [alive = self.shared_from_this()](const Context& context) {
                                        return alive->sweep(context);
                                      });
          },
          "pool"_a)
      .def(
          "start_cells",
          [](const Trials& self, Pool& pool, nb::bytes cells, int resource) {
            return SamplesTask::start(pool, false,
                                      [alive = self.shared_from_this(), resource,
                                       cells = rows_of<int32_t>(cells)](const Context& context) {
                                        return alive->sweep_cells(cells, Resource(resource),
                                                                  context);
                                      });
          },
          "pool"_a, "cells"_a, "resource"_a)
      .def(
          "changes_sight",
          [](const Trials& self, Pool& pool, nb::bytes watchers, std::array<int32_t, 4> box,
             bool from_places) {
            return changes_sight(self, rows_of<Watcher>(watchers),
                                 Box{{box[0], box[1]}, {box[2], box[3]}}, from_places, pool);
          },
          "pool"_a, "watchers"_a, "box"_a, "from_places"_a, "See core/fixes/sight.hpp.");
  m.def(
      "make_trials",
      [](const render_limits::Surfaces& surfaces, const render_limits::RenderTree& tree,
         const Sweep& sweep) {
        return std::make_shared<Trials>(surfaces, tree, sweep.blocks.value());
      },
      "surfaces"_a, "tree"_a, "sweep"_a, "The sweep must be detailed.");
}

}  // namespace bspforge::python
