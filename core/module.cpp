// bspforge._core: arrays in, arrays out. src/bspforge/_core.pyi describes it to Python.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "job.hpp"
#include "reject/matrix.hpp"

namespace nb = nanobind;
using namespace nb::literals;

namespace bspforge {
namespace {

template <typename T>
using Column = nb::ndarray<const T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using Unlocked = nb::call_guard<nb::gil_scoped_release>;

// Python has checked the map and named any fault; this only keeps a caller's bug out of memory.
template <typename T>
int32_t at(const Column<T>& column, size_t index) {
  if (index >= column.size()) throw std::out_of_range("index out of range");
  return column.data()[index];
}

Map make_map(Column<int16_t> x, Column<int16_t> y, Column<uint16_t> start, Column<uint16_t> end,
             Column<uint16_t> front, Column<uint16_t> back, Column<uint8_t> see_through,
             Column<uint16_t> sector, int32_t sector_count) {
  const auto point = [&](int32_t vertex) { return Point{at(x, vertex), at(y, vertex)}; };
  const auto sector_of = [&](int32_t sidedef) {
    if (sidedef == 0xFFFF) return kNone;
    if (at(sector, sidedef) >= sector_count) throw std::out_of_range("sector out of range");
    return at(sector, sidedef);
  };
  Map map{{}, int32_t(x.size()), sector_count};
  map.linedefs.reserve(start.size());
  for (size_t i = 0; i < start.size(); ++i) {
    const int32_t a = at(start, i), b = at(end, i);
    const std::array sectors{sector_of(at(front, i)), sector_of(at(back, i))};
    const bool wall = sectors[0] == kNone || sectors[1] == kNone || !at(see_through, i);
    map.linedefs.push_back({{point(a), point(b) - point(a)}, {a, b}, sectors, wall});
  }
  return map;
}

template <typename Row>
nb::bytes to_bytes(const std::vector<Row>& rows) {
  static_assert(std::has_unique_object_representations_v<Row>);
  return nb::bytes(rows.data(), rows.size() * sizeof(Row));
}

bool is_symmetric(Column<uint8_t> bits, size_t size) {
  if (8 * bits.size() < size * size) throw std::out_of_range("too few bits");
  return !Matrix::unpack({bits.data(), bits.size()}, size).mirror();
}

}  // namespace
}  // namespace bspforge

NB_MODULE(_core, m) {
  using namespace bspforge;

  nb::exception<Unbuildable>(m, "UnbuildableError");
  m.def("has_avx2", &has_avx2);
  m.def("is_symmetric", &is_symmetric, "bits"_a, "size"_a, Unlocked());

  nb::class_<Map>(m, "Map");
  m.def("make_map", &make_map, nb::kw_only(), "x"_a, "y"_a, "start"_a, "end"_a, "front"_a, "back"_a,
        "see_through"_a, "sector"_a, "sector_count"_a);

  nb::class_<Strategy>(m, "Strategy");
  m.attr("FAST") = kFast;
  m.attr("NORMAL") = kNormal;

  nb::class_<Recipe>(m, "Recipe")
      .def(nb::init<>())
      .def_rw("strategy", &Recipe::strategy)
      .def_rw("west_tries", &Recipe::west_tries)
      .def_rw("reject", &Recipe::reject);

  nb::class_<Built>(m, "Built")
      .def_prop_ro("vertices", [](const Built& b) { return to_bytes(b.tree.vertices); })
      .def_prop_ro("segs", [](const Built& b) { return to_bytes(b.tree.segs); })
      .def_prop_ro("subsectors", [](const Built& b) { return to_bytes(b.tree.subsectors); })
      .def_prop_ro("nodes", [](const Built& b) { return to_bytes(b.tree.nodes); })
      .def_prop_ro("blockmap", [](const Built& b) { return to_bytes(b.blockmap); })
      .def_prop_ro("reject", [](const Built& b) { return to_bytes(b.reject); })
      .def_prop_ro("faults", [](const Built& b) { return to_bytes(b.faults.listed); })
      .def_prop_ro("fault_counts", [](const Built& b) { return b.faults.counts; })
      .def_ro("nodes_seconds", &Built::nodes_seconds)
      .def_ro("blockmap_seconds", &Built::blockmap_seconds)
      .def_ro("reject_seconds", &Built::reject_seconds);

  nb::class_<Job>(m, "Job")
      .def("wait", &Job::wait, "seconds"_a, Unlocked())
      .def("progress", &Job::progress)
      .def("result", &Job::result, nb::rv_policy::reference_internal, Unlocked());

  nb::class_<Pool>(m, "Pool")
      .def(nb::init<int>(), "threads"_a)
      .def("start", &Job::start, "map"_a, "recipe"_a, "avx2"_a)
      .def("close", &Pool::close, Unlocked());
}
