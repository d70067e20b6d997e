// What a check asks about a map's geometry.
#pragma once

#include <nanobind/nanobind.h>

namespace bspforge::survey {

void bind(nanobind::module_& m);

}  // namespace bspforge::survey
