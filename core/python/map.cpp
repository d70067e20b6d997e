// The map that every stage reads.
#include "make_map.hpp"
#include "python/bindings.hpp"

namespace bspforge::python {
namespace {

template <typename T>
std::vector<int32_t> widened(const AnyColumn& array) {
  const T* values = static_cast<const T*>(array.data());
  return std::vector<int32_t>(values, values + array.size());
}

LumpColumn column_of(const AnyColumn& array) {
  if (array.dtype() == nb::dtype<int32_t>()) return {widened<int32_t>(array), true};
  if (array.dtype() == nb::dtype<uint16_t>()) return {widened<uint16_t>(array), false};
  if (array.dtype() == nb::dtype<int16_t>()) return {widened<int16_t>(array), false};
  return {widened<uint8_t>(array), false};
}

}  // namespace

void bind_map(nb::module_& m) {
  nb::exception<Unbuildable>(m, "UnbuildableError");
  nb::class_<Map>(m, "Map", "A map's linedefs, with every reference followed.");
  m.def(
      "make_map",
      [](AnyColumn x, AnyColumn y, AnyColumn start, AnyColumn end, AnyColumn front, AnyColumn back,
         AnyColumn traits, AnyColumn sector, AnyColumn mixable,
         const std::vector<PolyobjectVertices>& polyobjects, AnyColumn thing_x, AnyColumn thing_y) {
        return make_map({column_of(x), column_of(y), column_of(start), column_of(end),
                         column_of(front), column_of(back), column_of(traits), column_of(sector),
                         column_of(mixable), column_of(thing_x), column_of(thing_y), polyobjects});
      },
      nb::kw_only(), "x"_a, "y"_a, "start"_a, "end"_a, "front"_a, "back"_a, "traits"_a, "sector"_a,
      "mixable"_a, "polyobjects"_a, "thing_x"_a, "thing_y"_a,
      nb::sig("def make_map(*, x: array.array[int], y: array.array[int], start: array.array[int], "
              "end: array.array[int], front: array.array[int], back: array.array[int], "
              "traits: bytes | bytearray, sector: array.array[int], mixable: bytes | bytearray, "
              "polyobjects: collections.abc.Sequence[collections.abc.Sequence[tuple[int, int]]], "
              "thing_x: array.array[int], thing_y: array.array[int]) -> Map"),
      "Takes columns as lumps store them; see core/make_map.hpp.");
}

}  // namespace bspforge::python
