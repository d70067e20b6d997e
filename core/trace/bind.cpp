#include "trace/bind.hpp"

#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>

#include "trace/collider.hpp"

namespace nb = nanobind;
using namespace nb::literals;

namespace bspforge::trace {
namespace {

template <typename T, auto... kRow>
using Rows = nb::ndarray<const T, nb::shape<-1, kRow...>, nb::c_contig, nb::device::cpu>;

Collider make_collider(Rows<float, 4> planes, Rows<int32_t> starts, Rows<float, 3, 3> triangles) {
  return Collider({planes.data(), planes.size()}, {starts.data(), starts.size()},
                  {triangles.data(), triangles.size()});
}

}  // namespace

void bind(nb::module_& m) {
  nb::class_<Collider>(m, "Collider")
      .def("trace", &Collider::trace, "start"_a, "end"_a, "half"_a)
      .def("touched", &Collider::touched, "centre"_a, "half"_a)
      .def("bottom", &Collider::bottom);
  m.def("make_collider", &make_collider, "planes"_a, "starts"_a, "triangles"_a);
}

}  // namespace bspforge::trace
