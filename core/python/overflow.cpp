// The rounds of search of --goal vanilla.
#include "base/task.hpp"
#include "job.hpp"
#include "overflow/search.hpp"
#include "python/bindings.hpp"
#include "search/refiner.hpp"

namespace bspforge::python {

void bind_overflow(nb::module_& m) {
  using overflow::OverflowSearch, overflow::OverflowStats;
  using OverflowTask = Task<OverflowStats>;

  nb::class_<OverflowStats>(m, "OverflowStats", "Totals over the views near a limit or a peak.")
      .def_ro("score", &OverflowStats::score)
      .def_ro("views", &OverflowStats::views)
      .def_ro("overflowing", &OverflowStats::overflowing)
      .def_ro("peaks", &OverflowStats::peaks);
  bind_waitable<OverflowTask>(m, "OverflowTask", "A round of an OverflowSearch.")
      .def("result", &OverflowTask::result, WithoutGil());
  nb::class_<OverflowSearch>(m, "OverflowSearch", "Holds the plan whose views overflow least.")
      .def(
          "start",
          [](OverflowSearch& self, Pool& pool, const Strategy& strategy, size_t part_edges,
             size_t snapshots, size_t width, int64_t work, uint64_t seed, bool avx2) {
            const overflow::Round round{strategy, part_edges, snapshots, width, work, seed};
            return OverflowTask::start(
                pool, avx2, [alive = self.shared_from_this(), round](const Context& context) {
                  return alive->run(round, context);
                });
          },
          "pool"_a, "strategy"_a, "part_edges"_a, "snapshots"_a, "width"_a, "work_per_edge"_a,
          "seed"_a, "avx2"_a, "Starts a round; see core/overflow/search.hpp.")
      .def("halt", &OverflowSearch::halt, "Ends the round soon, keeping what it has found.")
      .def(
          "refiner",
          [](const OverflowSearch& self) {
            return std::make_shared<Refiner>(self.map(), self.plan());
          },
          "A Refiner with a copy of the plan.");
  m.def(
      "make_overflow_search",
      [](const render_limits::Surfaces& surfaces, const JobResult& first, const JobResult* rival,
         bool own_angles, int32_t step, const render_limits::Counts& limits) {
        return std::make_shared<OverflowSearch>(surfaces, first.plan, rival ? rival->plan : Plan{},
                                                own_angles, step, limits);
      },
      "surfaces"_a, "first"_a, "rival"_a.none(), "own_angles"_a, "step"_a, "limits"_a);
}

}  // namespace bspforge::python
