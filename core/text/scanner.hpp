// Text of the form `block { key = value; }` into rows of int32, as a schema directs.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bspforge::text {

enum class ValueKind {
  kInteger,
  kFixed,   // 16.16, from -32,768 to 32,767
  kFlag,    // true or false, as some bits of a word
  kString,  // an index into Scan::strings
};

// How strictly a key is checked. A lenient key's value is rounded down and clamped, or ignored if
// it has the wrong type. For the others a wrong type gives a warning, and so does the absence of a
// required key.
enum class Need { kLenient, kChecked, kRequired };

struct Key {
  std::string name;  // in lower case, as all of a schema's names are
  ValueKind kind;
  Need need;
  size_t word;    // its place in the row
  int32_t value;  // the default, or a flag's bits
};

struct Block {
  std::string name;  // the nameless block takes the assignments outside all others
  std::vector<Key> keys;
};

struct Span {
  uint32_t start, stop;
};

enum class FaultKind {
  kNoName,
  kNoEquals,
  kNoValue,
  kNoSemicolon,
  kOpenString,
  kOpenComment,
  kOpenBlock,
  kMissingKey,
  kWrongType,
  kOutOfRange,
  kTooMany,
  kOddName,
  kStray,
};

struct Fault {
  FaultKind kind;
  Span subject;               // the key or block that it is about
  Span found;                 // the text at fault
  size_t block, record, key;  // from kMissingKey to kTooMany
};

struct Rows {
  std::vector<int32_t> words;
  std::vector<Span> spans;  // from each block's name to its closing brace
};

struct Scan {
  std::vector<Rows> blocks;               // in the schema's order
  std::vector<std::string_view> strings;  // distinct, within the text, with their escapes
  std::vector<Fault> warnings;            // the first faults that ZDoom or ZDBSP reads past
  // A fault that stops those programs; the other fields are then incomplete.
  std::optional<Fault> fault;
};

// Unknown keys and blocks are skipped, and a key's last assignment wins.
Scan scan(std::string_view text, const std::vector<Block>& schema, size_t most_records,
          size_t most_warnings);

}  // namespace bspforge::text
