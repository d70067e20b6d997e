// libFuzzer's entry to the TEXTMAP scanner. From the project's root:
//
//   mkdir -p build/corpus
//   clang++ -std=c++20 -O1 -g -Icore -D_GLIBCXX_ASSERTIONS -fno-sanitize-recover=all \
//     -fsanitize=fuzzer,address,undefined,float-cast-overflow \
//     tests/fuzz/textmap.cpp core/text/scanner.cpp core/text/number.cpp -o build/fuzz-textmap
//   build/fuzz-textmap -dict=tests/fuzz/textmap.dict -max_len=1024 -max_total_time=180 build/corpus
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
  for (const Fault& lapse : result.lapses) require(inside(lapse.subject) && inside(lapse.found));
  for (const auto string : result.strings)
    require(string.data() + string.size() < text.data() + size);
  return 0;
}
