// The words, strings and marks of UDMF's grammar.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

namespace bspforge::text {

struct Token {
  enum Kind { kEnd, kWord, kString, kMark, kOpenString, kOpenComment } kind;
  std::string_view text;  // a string's includes its quotes

  std::string_view unquoted() const {
    return kind == kString ? text.substr(1, text.size() - 2) : text;
  }
  bool is(char mark) const { return kind == kMark && text[0] == mark; }
};

class Lexer {
 public:
  explicit Lexer(std::string_view text) : at_(text.data()), end_(at_ + text.size()) {}

  Token next() {
    for (;;) {
      while (at_ < end_ && class_of(*at_) == kBlank) ++at_;
      const char* const start = at_;
      const auto token = [&](Token::Kind kind) {
        return Token{kind, {start, size_t(at_ - start)}};
      };
      if (at_ == end_) return token(Token::kEnd);
      if (class_of(*at_) == kPlain) {
        while (at_ < end_ && class_of(*at_) == kPlain) ++at_;
        return token(Token::kWord);
      }
      if (*at_++ == '"') return token(skip_string() ? Token::kString : Token::kOpenString);
      if (*start != '/' || at_ == end_ || (*at_ != '/' && *at_ != '*')) return token(Token::kMark);
      if (!skip_comment()) return token(Token::kOpenComment);
    }
  }

 private:
  enum Class : uint8_t { kPlain, kBlank, kSpecial };

  static Class class_of(char c) {
    static constexpr auto kClasses = [] {
      std::array<Class, 256> classes{};
      for (const char mark : std::string_view("{}();=\"/")) classes[mark] = kSpecial;
      // As in ZDoom. C programs leave a NUL at the end, and DOS a Ctrl-Z.
      for (size_t blank = 0; blank <= ' '; ++blank) classes[blank] = kBlank;
      return classes;
    }();
    return kClasses[uint8_t(c)];
  }

  bool skip_string() {
    while (at_ < end_) {
      const char c = *at_++;
      if (c == '"') return true;
      if (c == '\\' && at_ < end_) ++at_;
    }
    return false;
  }

  bool skip_comment() {
    if (*at_++ == '/') {
      at_ = std::find_if(at_, end_, [](char c) { return c == '\n' || c == '\r'; });
      return true;
    }
    const size_t close = std::string_view(at_, size_t(end_ - at_)).find("*/");
    if (close == std::string_view::npos) return false;
    at_ += close + 2;
    return true;
  }

  const char* at_;
  const char* end_;
};

}  // namespace bspforge::text
