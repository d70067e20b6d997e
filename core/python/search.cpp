// The rounds of search of --effort best.
#include "job.hpp"
#include "python/bindings.hpp"
#include "search/refiner.hpp"

namespace bspforge::python {

void bind_search(nb::module_& m) {
  nb::class_<SearchBreadth>(m, "SearchBreadth", "See core/search/deepening.hpp.")
      .def(nb::init<size_t, size_t, size_t, bool>(), "width"_a, "pairs"_a, "greedy_pairs"_a,
           "takes_free_cuts"_a = false);
  nb::class_<Round>(m, "Round", "One round of search; see core/search/refiner.hpp.")
      .def(nb::init<Strategy, SearchBreadth, size_t, int64_t, uint64_t, bool>(), "strategy"_a,
           "breadth"_a, "part_edges"_a, "work_per_edge"_a, "seed"_a, "split_free"_a);
  nb::class_<TreeStats>(m, "TreeStats", "Of a plan's tree. Its mean depth is visits / traffic.")
      .def_ro("splits", &TreeStats::splits)
      .def_ro("subsectors", &TreeStats::subsectors)
      .def_ro("visits", &TreeStats::visits)
      .def_ro("traffic", &TreeStats::traffic);
  bind_waitable<Refiner>(m, "Refiner",
                         "Holds a map's best plan, and improves it a round at a time.")
      .def("start", &Refiner::start, "pool"_a, "round"_a, "avx2"_a)
      .def("halt", &Refiner::halt, "Ends the round soon, keeping what it has found.")
      .def("stats", &Refiner::stats, WithoutGil())
      .def(
          "emit",
          [](const Refiner& self, Pool& pool, const NodeOutput& output) {
            return Job::start(pool, self.map(), {{}, output, {}, {}, {}, self.plan()}, false);
          },
          "pool"_a, "output"_a, "Starts a job that turns the plan into a tree.");
  m.def(
      "make_refiner",
      [](const Map& map, const JobResult& built) {
        return std::make_shared<Refiner>(map, built.plan);
      },
      "map"_a, "built"_a);
}

}  // namespace bspforge::python
