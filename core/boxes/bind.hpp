#pragma once

#include <nanobind/nanobind.h>

namespace bspforge::boxes {

void bind(nanobind::module_& m);

}  // namespace bspforge::boxes
