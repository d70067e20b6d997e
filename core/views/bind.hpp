#pragma once

#include <nanobind/nanobind.h>

namespace bspforge::views {

void bind(nanobind::module_& m);

}  // namespace bspforge::views
