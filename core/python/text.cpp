// The TEXTMAP scanner.
#include "python/bindings.hpp"
#include "text/scanner.hpp"

namespace bspforge::python {
namespace {

using RowsAndSpans = std::pair<nb::bytes, nb::bytes>;

std::tuple<std::vector<RowsAndSpans>, std::vector<nb::bytes>, std::vector<text::Fault>,
           std::optional<text::Fault>>
scan_text(Array<uint8_t> source, const std::vector<text::Block>& schema, size_t most_records,
          size_t most_warnings) {
  const text::Scan scan = [&] {
    const nb::gil_scoped_release unlocked;
    return text::scan({reinterpret_cast<const char*>(source.data()), source.size()}, schema,
                      most_records, most_warnings);
  }();
  std::vector<RowsAndSpans> blocks;
  std::vector<nb::bytes> strings;
  if (!scan.fault) {
    for (const text::Rows& rows : scan.blocks)
      blocks.emplace_back(to_bytes(rows.words), to_bytes(rows.spans));
    for (const auto string : scan.strings) strings.emplace_back(string.data(), string.size());
  }
  return {std::move(blocks), std::move(strings), scan.warnings, scan.fault};
}

std::pair<uint32_t, uint32_t> ends_of(text::Span span) { return {span.start, span.stop}; }

}  // namespace

// Enumerations are passed as numbers, since creating Python enums would slow every start-up.
void bind_text(nb::module_& m) {
  using text::Block, text::Fault, text::Key;
  nb::class_<Key>(m, "TextKey", "A key of a block; see core/text/scanner.hpp.")
      .def(
          "__init__",
          [](Key* self, std::string name, int kind, int need, uint16_t word, int32_t value) {
            new (self) Key{std::move(name), text::ValueKind(kind), text::Need(need), word, value};
          },
          "name"_a, "kind"_a, "need"_a, "word"_a, "value"_a);
  nb::class_<Block>(m, "TextBlock", "A kind of block, with the keys to read from it.")
      .def(nb::init<std::string, std::vector<Key>>(), "name"_a, "keys"_a);
  nb::class_<Fault>(m, "TextFault", "`subject` and `found` are ranges of bytes in the text.")
      .def_prop_ro("kind", [](const Fault& fault) { return int(fault.kind); })
      .def_prop_ro("subject", [](const Fault& fault) { return ends_of(fault.subject); })
      .def_prop_ro("found", [](const Fault& fault) { return ends_of(fault.found); })
      .def_ro("block", &Fault::block)
      .def_ro("record", &Fault::record)
      .def_ro("key", &Fault::key);
  m.def("scan_text", &scan_text, "text"_a, "schema"_a, "most_records"_a, "most_warnings"_a,
        nb::sig(
            "def scan_text(text: bytes | memoryview, "
            "schema: collections.abc.Sequence[TextBlock], most_records: int, most_warnings: int) "
            "-> tuple[list[tuple[bytes, bytes]], list[bytes], list[TextFault], TextFault | None]"),
        "Each kind of block's rows and spans, the strings, the warnings, and any fatal fault.");
}

}  // namespace bspforge::python
