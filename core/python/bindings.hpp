// What the bindings share. Each file in this folder binds one area of the library, and only
// converts arguments and results.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <type_traits>
#include <vector>

namespace bspforge::python {

namespace nb = nanobind;
using namespace nb::literals;

using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

// Any contiguous buffer of T whose rows have the given shape. The stub would call it a numpy array,
// so a function that is given other buffers states its signature with nb::sig.
template <typename T, auto... kRow>
using Array = nb::ndarray<const T, nb::shape<-1, kRow...>, nb::c_contig, nb::device::cpu>;

using AnyColumn = nb::ndarray<nb::ro, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

template <typename Row>
nb::bytes to_bytes(const std::vector<Row>& rows) {
  static_assert(std::has_unique_object_representations_v<Row>);
  return nb::bytes(rows.data(), rows.size() * sizeof(Row));
}

// Binds a class that stands for work on the pool, with its `wait`.
template <typename Work>
nb::class_<Work> bind_waitable(nb::module_& m, const char* name, const char* doc) {
  return nb::class_<Work>(m, name, doc)
      .def("wait", &Work::wait, "seconds"_a, WithoutGil(),
           "Whether the work has ended, after waiting at most so long.");
}

void bind_columns(nb::module_& m);
void bind_map(nb::module_& m);
void bind_build(nb::module_& m);
void bind_search(nb::module_& m);
void bind_checks(nb::module_& m);
void bind_text(nb::module_& m);
void bind_render_limits(nb::module_& m);
void bind_overflow(nb::module_& m);
void bind_fixes(nb::module_& m);
void bind_trace(nb::module_& m);
void bind_boxes(nb::module_& m);

}  // namespace bspforge::python
