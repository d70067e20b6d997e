// The scanner's part of bspforge._core.
#pragma once

#include <nanobind/nanobind.h>

namespace bspforge::text {

void bind(nanobind::module_& m);

}  // namespace bspforge::text
