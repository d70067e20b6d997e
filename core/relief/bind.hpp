#pragma once

#include <nanobind/nanobind.h>

namespace bspforge::relief {

void bind(nanobind::module_& m);

}  // namespace bspforge::relief
