// Scans arbitrary text as a TEXTMAP, and checks that the result stays within the text.
// After compiling as CMakeLists.txt in this folder says:
//
//   build/fuzz/fuzz-textmap -dict=tests/fuzz/textmap.dict -max_len=1024 -max_total_time=180
#include <cstdlib>

#include "text/scanner.hpp"

using namespace bspforge::text;

namespace {

constexpr size_t kMostRecords = 8, kWidth = 4;

Block block(std::string name, Need need) {
  return {name,
          {{"x", ValueKind::kFixed, need, 0, 0},
           {"n", ValueKind::kInteger, Need::kChecked, 1, -1},
           {"i", ValueKind::kInteger, Need::kLenient, 1, -1},
           {"f", ValueKind::kFlag, need, 2, 4},
           {"s", ValueKind::kString, need, 3, -1}}};
}

void require(bool holds) {
  if (!holds) std::abort();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const std::vector<Block> schema{block("", Need::kLenient), block("a", Need::kLenient),
                                         block("b", Need::kChecked), block("c", Need::kRequired)};
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  const Scan result = scan(text, schema, kMostRecords, kMostRecords);
  const auto inside = [&](Span span) { return span.start <= span.stop && span.stop <= size; };
  if (const auto& fault = result.fault) {
    require(inside(fault->subject) && inside(fault->found));
    require(fault->block < schema.size() && fault->key < schema[fault->block].keys.size());
    return 0;
  }
  for (const Rows& rows : result.blocks) {
    require(rows.spans.size() <= kMostRecords && rows.words.size() == kWidth * rows.spans.size());
    for (size_t i = 0; i < rows.spans.size(); ++i) {
      const Span span = rows.spans[i];
      require(inside(span) && (&rows == &result.blocks[0] || text[span.stop - 1] == '}'));
      require(rows.words[kWidth * i] <= 32767 << 16);
      require(rows.words[kWidth * i + 3] < int32_t(result.strings.size()));
    }
  }
  for (const Fault& warning : result.warnings)
    require(inside(warning.subject) && inside(warning.found));
  for (const auto string : result.strings)
    require(string.data() + string.size() < text.data() + size);
  return 0;
}
