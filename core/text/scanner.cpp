#include "text/scanner.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <unordered_map>

#include "text/lexer.hpp"
#include "text/number.hpp"

namespace bspforge::text {
namespace {

char lowered(char c) { return c >= 'A' && c <= 'Z' ? char(c | 0x20) : c; }

bool equals_ignoring_case(std::string_view word, std::string_view name) {
  return std::equal(word.begin(), word.end(), name.begin(), name.end(),
                    [](char a, char b) { return lowered(a) == b; });
}

bool is_name(std::string_view word) {
  const auto is_letter = [](char c) { return uint8_t((c | 0x20) - 'a') < 26 || c == '_'; };
  return is_letter(word[0]) && std::all_of(word.begin(), word.end(), [&](char c) {
           return is_letter(c) || (c >= '0' && c <= '9');
         });
}

// Returns list.size() if no entry has that name.
template <typename Named>
size_t index_of(const std::vector<Named>& list, std::string_view word) {
  size_t i = 0;
  while (i < list.size() && !equals_ignoring_case(word, list[i].name)) ++i;
  return i;
}

// Editors on Windows start a file with a UTF-8 byte order mark.
std::string_view without_bom(std::string_view text) {
  return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

// Whether ZDoom reads it as one value, and so goes on after complaining of its type.
bool is_one_value(std::string_view value) {
  return value[0] == '"' || is_name(value) || parse_number(value) ||
         value.find_first_not_of("0123456789") == std::string_view::npos;
}

struct Assignment {
  std::string_view key, value;  // no value: not assigned
  char sign = 0;                // of a number; the value is without it
  std::string_view written;     // the value with its sign
};

class Scanner {
 public:
  Scanner(std::string_view text, const std::vector<Block>& schema, size_t most_records,
          size_t most_warnings, Scan& scan)
      : text_(text),
        lexer_(without_bom(text)),
        schema_(schema),
        most_records_(most_records),
        most_warnings_(most_warnings),
        scan_(scan) {}

  void run() {
    const size_t global = index_of(schema_, "");
    const std::vector<Key> no_keys;
    const std::vector<Key>& keys = global < schema_.size() ? schema_[global].keys : no_keys;
    std::vector<Assignment> globals(keys.size());
    for (Token name = next_outside(); name.kind != Token::kEnd; name = next_outside()) {
      if (name.is(';')) continue;
      const size_t block =
          name.unquoted().empty() ? schema_.size() : index_of(schema_, name.unquoted());
      const size_t key = index_of(keys, name.unquoted());
      const Token mark = Lexer(lexer_).next();
      const bool is_known = block < schema_.size() || key < keys.size();
      if (!is_known && !mark.is('{') && !mark.is('=')) {
        note(FaultKind::kStray, name.text);
        continue;
      }
      check_name(name);
      next();
      if (mark.is('{')) {
        block < schema_.size() ? read_block(block, name.text) : skip_block(name.text);
      } else if (is_known) {
        const Assignment assignment = read_assignment(name.text, mark);
        if (key < keys.size()) globals[key] = assignment;
      } else {
        skip_value();
      }
    }
    if (global < schema_.size()) add_row(global, globals, text_);
  }

 private:
  Span span(std::string_view part) const {
    const auto start = uint32_t(part.data() - text_.data());
    return {start, start + uint32_t(part.size())};
  }

  static std::string_view from_to(std::string_view first, std::string_view last) {
    return {first.data(), size_t(last.data() - first.data()) + last.size()};
  }

  [[noreturn]] void fail(FaultKind kind, std::string_view subject, std::string_view found) const {
    throw Fault{kind, span(subject), span(found), 0, 0, 0};
  }

  void note(const Fault& warning) {
    if (scan_.warnings.size() < most_warnings_) scan_.warnings.push_back(warning);
  }

  void note(FaultKind kind, std::string_view found) {
    note({kind, span(found), span(found), 0, 0, 0});
  }

  // Between blocks, a comment that is never closed just ends the text.
  Token next_outside() {
    const Token token = lexer_.next();
    if (token.kind == Token::kOpenString) fail(FaultKind::kOpenString, token.text, token.text);
    if (token.kind != Token::kOpenComment) return token;
    note(FaultKind::kOpenComment, token.text);
    return {Token::kEnd, {}};
  }

  Token next() {
    const Token token = lexer_.next();
    if (token.kind == Token::kOpenString) fail(FaultKind::kOpenString, token.text, token.text);
    if (token.kind == Token::kOpenComment) fail(FaultKind::kOpenComment, token.text, token.text);
    return token;
  }

  Token next_in(std::string_view block) {
    const Token token = next();
    if (token.kind == Token::kEnd) fail(FaultKind::kOpenBlock, block, token.text);
    return token;
  }

  void check_name(const Token& token) {
    if (token.kind == Token::kMark) fail(FaultKind::kNoName, token.text, token.text);
    if (!is_name(token.text)) note(FaultKind::kOddName, token.text);
  }

  // Skips the value of an unknown key between blocks. Any further tokens before the semicolon are
  // later reported as stray.
  void skip_value() {
    const Token value = next();
    if (value.text == "-" || value.text == "+") next();
  }

  Assignment read_assignment(std::string_view key, const Token& mark) {
    if (!mark.is('=')) fail(FaultKind::kNoEquals, key, mark.text);
    Token value = next();
    const std::string_view first = value.text;
    char sign = 0;
    if (value.kind == Token::kWord && (first[0] == '-' || first[0] == '+')) {
      sign = first[0];
      value.text.remove_prefix(1);
      if (value.text.empty()) value = next();
    }
    if (value.kind != Token::kWord && (value.kind != Token::kString || sign)) {
      fail(FaultKind::kNoValue, key, value.text);
    }
    if (const Token end = next(); !end.is(';')) fail(FaultKind::kNoSemicolon, key, end.text);
    return {key, value.text, sign, from_to(first, value.text)};
  }

  void read_block(size_t block, std::string_view name) {
    const std::vector<Key>& keys = schema_[block].keys;
    assigned_.assign(keys.size(), {});
    Token token;
    while (!(token = next_in(name)).is('}')) {
      if (token.is(';')) continue;
      const size_t key = index_of(keys, token.unquoted());
      if (key == keys.size() || token.kind != Token::kWord) check_name(token);
      const Token mark = next();
      if (mark.is('{')) fail(FaultKind::kOpenBlock, name, token.text);
      const Assignment assignment = read_assignment(token.text, mark);
      if (key < keys.size()) assigned_[key] = assignment;
    }
    add_row(block, assigned_, from_to(name, token.text));
  }

  // ZDoom lets the blocks that it does not know nest.
  void skip_block(std::string_view name) {
    for (size_t depth = 1; depth > 0;) {
      const Token token = next_in(name);
      if (token.is('{')) ++depth;
      if (token.is('}')) --depth;
    }
  }

  void add_row(size_t block, const std::vector<Assignment>& assigned, std::string_view whole) {
    const std::vector<Key>& keys = schema_[block].keys;
    Rows& rows = scan_.blocks[block];
    const size_t record = rows.spans.size(), row = rows.words.size();
    if (record == most_records_)
      throw Fault{FaultKind::kTooMany, span(whole), {}, block, record, 0};
    size_t width = 0;
    for (const Key& key : keys) width = std::max(width, key.word + 1);
    rows.words.resize(row + width);
    rows.spans.push_back(span(whole));
    for (size_t i = 0; i < keys.size(); ++i) {
      const Key& key = keys[i];
      int32_t& word = rows.words[row + key.word];
      if (key.kind != ValueKind::kFlag) word = key.value;
      if (assigned[i].value.empty()) {
        if (key.need == Need::kRequired)
          note({FaultKind::kMissingKey, span(whole), {}, block, record, i});
        continue;
      }
      const auto kind = store(key, assigned[i], word);
      if (!kind || key.need == Need::kLenient) continue;
      const Fault fault{*kind, span(assigned[i].key), span(assigned[i].written), block, record, i};
      if (kind != FaultKind::kWrongType || !is_one_value(assigned[i].value)) throw fault;
      note(fault);
    }
  }

  // Stores the nearest value that fits, and returns what was wrong with the written one, if
  // anything.
  std::optional<FaultKind> store(const Key& key, const Assignment& assignment, int32_t& word) {
    const std::string_view value = assignment.value;
    if (key.kind == ValueKind::kString) {
      const bool quoted = value[0] == '"';
      word = intern(quoted ? value.substr(1, value.size() - 2) : value);
      if (!quoted) return FaultKind::kWrongType;
      return {};
    }
    if (key.kind == ValueKind::kFlag) {
      if (equals_ignoring_case(assignment.written, "false")) return {};
      if (!equals_ignoring_case(assignment.written, "true")) return FaultKind::kWrongType;
      word |= key.value;
      return {};
    }
    const auto size = parse_number(value);
    if (!size) return FaultKind::kWrongType;
    const double number = assignment.sign == '-' ? -*size : *size;
    const bool fixed = key.kind == ValueKind::kFixed;
    const double rounded = fixed ? std::round(number * 65536) : std::floor(number);
    word = int32_t(std::clamp<double>(rounded, INT32_MIN, fixed ? 32767 << 16 : INT32_MAX));
    if (word != rounded) return FaultKind::kOutOfRange;
    if (!fixed && word != number) return FaultKind::kWrongType;
    return {};
  }

  int32_t intern(std::string_view string) {
    const auto [place, added] = numbers_.try_emplace(string, int32_t(scan_.strings.size()));
    if (added) scan_.strings.push_back(string);
    return place->second;
  }

  const std::string_view text_;
  Lexer lexer_;
  const std::vector<Block>& schema_;
  const size_t most_records_, most_warnings_;
  Scan& scan_;
  std::vector<Assignment> assigned_;  // for each key of the block being read
  std::unordered_map<std::string_view, int32_t> numbers_;
};

}  // namespace

Scan scan(std::string_view text, const std::vector<Block>& schema, size_t most_records,
          size_t most_warnings) {
  if (text.size() > INT32_MAX) throw std::length_error("too much text");
  Scan result;
  result.blocks.resize(schema.size());
  try {
    Scanner(text, schema, most_records, most_warnings, result).run();
  } catch (const Fault& fault) {
    result.fault = fault;
  }
  return result;
}

}  // namespace bspforge::text
