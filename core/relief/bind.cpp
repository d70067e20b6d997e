#include "relief/bind.hpp"

#include <nanobind/stl/array.h>
#include <nanobind/stl/shared_ptr.h>

#include "base/task.hpp"
#include "relief/reliever.hpp"
#include "search/refiner.hpp"

namespace nb = nanobind;
using namespace nb::literals;

namespace bspforge::relief {

void bind(nb::module_& m) {
  using Unlocked = nb::call_guard<nb::gil_scoped_release>;

  nb::class_<Standing>(m, "Standing")
      .def_ro("strain", &Standing::strain)
      .def_ro("views", &Standing::views)
      .def_ro("overflowing", &Standing::overflowing)
      .def_ro("peaks", &Standing::peaks);
  nb::class_<Task<Standing>>(m, "Relieving")
      .def("wait", &Task<Standing>::wait, "seconds"_a, Unlocked())
      .def("result", &Task<Standing>::result, Unlocked());
  nb::class_<Reliever>(m, "Reliever")
      .def(
          "start",
          [](Reliever& self, Pool& pool, const Strategy& strategy, size_t part_edges,
             size_t glimpses, size_t width, int64_t work, uint64_t seed, bool avx2) {
            const Round round{strategy, part_edges, glimpses, width, work, seed};
            return Task<Standing>::start(
                pool, avx2, [alive = self.shared_from_this(), round](const Context& context) {
                  return alive->run(round, context);
                });
          },
          "pool"_a, "strategy"_a, "part_edges"_a, "glimpses"_a, "width"_a, "work_per_edge"_a,
          "seed"_a, "avx2"_a)
      .def("halt", &Reliever::halt)
      .def("refiner",
           [](const Reliever& self) { return std::make_shared<Refiner>(self.map(), self.plan()); });
  m.def(
      "make_reliever",
      [](const views::Surfaces& surfaces, const Refiner& refiner, bool own_angles, int32_t step,
         const views::Counts& limits) {
        return std::make_shared<Reliever>(surfaces, refiner.plan(), own_angles, step, limits);
      },
      "surfaces"_a, "refiner"_a, "own_angles"_a, "step"_a, "limits"_a);
}

}  // namespace bspforge::relief
