// Tracing a box against solids.
#include "python/bindings.hpp"
#include "trace/collider.hpp"

namespace bspforge::python {

void bind_trace(nb::module_& m) {
  using trace::Collider;
  nb::class_<Collider>(m, "Collider", "Convex solids and triangles. `half` is half a box's size.")
      .def("trace", &Collider::trace, "start"_a, "end"_a, "half"_a,
           "The free fraction of a move and the normal of what stops it, or None.")
      .def("touched", &Collider::touched, "centre"_a, "half"_a,
           "The first shape that a box touches. Triangles are numbered after solids.")
      .def("bottom", &Collider::bottom, "The lowest z of any shape.");
  m.def(
      "make_collider",
      [](Array<float, 4> planes, Array<int32_t> starts, Array<float, 3, 3> triangles) {
        return Collider({planes.data(), planes.size()}, {starts.data(), starts.size()},
                        {triangles.data(), triangles.size()});
      },
      "planes"_a, "starts"_a, "triangles"_a);
}

}  // namespace bspforge::python
