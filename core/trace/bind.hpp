#pragma once

#include <nanobind/nanobind.h>

namespace bspforge::trace {

void bind(nanobind::module_& m);

}  // namespace bspforge::trace
