#include "text/bind.hpp"

#include <nanobind/ndarray.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "text/scanner.hpp"

namespace nb = nanobind;
using namespace nb::literals;

namespace bspforge::text {
namespace {

using Bytes = nb::ndarray<const uint8_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

template <typename T>
nb::bytes to_bytes(const std::vector<T>& values) {
  return nb::bytes(values.data(), values.size() * sizeof(T));
}

nb::tuple scan_text(Bytes text, const std::vector<Block>& schema, size_t most_records,
                    size_t most_lapses) {
  const Scan result = [&] {
    const nb::gil_scoped_release unlocked;
    return scan({reinterpret_cast<const char*>(text.data()), text.size()}, schema, most_records,
                most_lapses);
  }();
  nb::list blocks, strings;
  if (result.fault) return nb::make_tuple(blocks, strings, result.lapses, *result.fault);
  for (const Rows& rows : result.blocks) {
    blocks.append(nb::make_tuple(to_bytes(rows.words), to_bytes(rows.spans)));
  }
  for (const auto string : result.strings) strings.append(nb::bytes(string.data(), string.size()));
  return nb::make_tuple(blocks, strings, result.lapses, nb::none());
}

nb::tuple ends(Span span) { return nb::make_tuple(span.start, span.stop); }

}  // namespace

// Enumerations cross as numbers, since making Python's would slow the start of every build.
void bind(nb::module_& m) {
  nb::class_<Key>(m, "TextKey")
      .def(
          "__init__",
          [](Key* self, std::string name, int kind, int need, uint16_t word, int32_t value) {
            new (self) Key{std::move(name), ValueKind(kind), Need(need), word, value};
          },
          "name"_a, "kind"_a, "need"_a, "word"_a, "value"_a);
  nb::class_<Block>(m, "TextBlock")
      .def(nb::init<std::string, std::vector<Key>>(), "name"_a, "keys"_a);
  nb::class_<Fault>(m, "TextFault")
      .def_prop_ro("kind", [](const Fault& fault) { return int(fault.kind); })
      .def_prop_ro("subject", [](const Fault& fault) { return ends(fault.subject); })
      .def_prop_ro("found", [](const Fault& fault) { return ends(fault.found); })
      .def_ro("block", &Fault::block)
      .def_ro("record", &Fault::record)
      .def_ro("key", &Fault::key);
  m.def("scan_text", &scan_text, "text"_a, "schema"_a, "most_records"_a, "most_lapses"_a);
}

}  // namespace bspforge::text
