// The module bspforge._core. After a change to any binding, tools/make_stub.py regenerates its
// stub.
#include "python/bindings.hpp"

NB_MODULE(_core, m) {
  using namespace bspforge::python;

  m.doc() = "The C++ core: the loops that are too slow in Python.";
  bind_columns(m);
  bind_map(m);
  bind_build(m);
  bind_search(m);
  bind_checks(m);
  bind_text(m);
  bind_render_limits(m);
  bind_overflow(m);
  bind_fixes(m);
  bind_trace(m);
  bind_boxes(m);
}
