#include "text/number.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdlib>

namespace bspforge::text {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

std::optional<double> parse_digits(std::string_view digits, int base) {
  if (digits.empty()) return {};
  double value = 0;
  for (const char c : digits) {
    const int letter = (c | 0x20) - 'a';
    const int digit = is_digit(c) ? c - '0' : letter >= 0 ? 10 + letter : base;
    if (digit >= base) return {};
    value = value * base + digit;
  }
  return value;
}

std::optional<double> parse_exponent(std::string_view word) {
  const bool negative = word.starts_with('-');
  if (negative || word.starts_with('+')) word.remove_prefix(1);
  const auto size = parse_digits(word, 10);
  return size && negative ? -*size : size;
}

double scaled(uint64_t mantissa, double exponent) {
  // Further than this, any mantissa is out of every range or rounds to nothing.
  const int steps = int(std::clamp(exponent, -60.0, 60.0));
  double power = 1;
  for (int i = std::abs(steps); i > 0; --i) power *= 10;
  return steps < 0 ? double(mantissa) / power : double(mantissa) * power;
}

}  // namespace

std::optional<double> parse_number(std::string_view word) {
  const bool is_whole = word.find('.') == std::string_view::npos;
  word = word.substr(0, word.find_last_not_of(is_whole ? "uUlL" : "fF") + 1);
  if (word.size() > 1 && word[0] == '0') {
    if ((word[1] | 0x20) == 'x') return parse_digits(word.substr(2), 16);
    if (std::all_of(word.begin(), word.end(), is_digit)) return parse_digits(word, 8);
  }
  uint64_t mantissa = 0;
  int64_t exponent = 0;
  bool has_point = false;
  size_t at = 0;
  for (; at < word.size(); ++at) {
    if (word[at] == '.' && !has_point) {
      has_point = true;
    } else if (!is_digit(word[at])) {
      break;
    } else if (mantissa < 1'000'000'000'000'000'000) {
      mantissa = 10 * mantissa + uint64_t(word[at] - '0');
      exponent -= has_point;
    } else {
      exponent += !has_point;
    }
  }
  if (at == size_t(has_point)) return {};
  if (at == word.size()) return scaled(mantissa, double(exponent));
  const auto written =
      (word[at] | 0x20) == 'e' ? parse_exponent(word.substr(at + 1)) : std::nullopt;
  if (!written) return {};
  return scaled(mantissa, double(exponent) + *written);
}

}  // namespace bspforge::text
