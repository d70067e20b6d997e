// UDMF's numbers, read the same way in every locale and on every machine.
#pragma once

#include <optional>
#include <string_view>

namespace bspforge::text {

// Decimal with a point or an exponent or neither, 0x hexadecimal, or 0 octal; without a sign.
// As in ZDoom, it may have one of C's suffixes.
// A huge number comes out large or infinite, and never NaN.
std::optional<double> parse_number(std::string_view word);

}  // namespace bspforge::text
