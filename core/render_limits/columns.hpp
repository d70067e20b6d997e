// A set of screen columns.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "render_limits/tables.hpp"

namespace bspforge::render_limits {

// Ranges run from `first` to just before `stop`.
class Columns {
 public:
  bool has(int32_t x) const { return words_[x >> 6] >> (x & 63) & 1; }

  // The first column from x on that is in the set, or that is not. Both return kColumns if there is
  // no such column.
  int32_t next_member(int32_t x) const { return next(x, 0); }
  int32_t next_gap(int32_t x) const { return next(x, ~uint64_t{0}); }

  void add(int32_t first, int32_t stop) {
    for (int32_t word = first >> 6; word << 6 < stop; ++word) {
      const int32_t low = first - 64 * word, high = stop - 64 * word;
      words_[word] |= (low > 0 ? ~uint64_t{0} << low : ~uint64_t{0}) &
                      (high < 64 ? ~(~uint64_t{0} << high) : ~uint64_t{0});
    }
  }

  // The bits stand for x and the seven columns after it.
  void add_bits(int32_t x, uint8_t bits) {
    words_[x >> 6] |= uint64_t{bits} << (x & 63);
    words_[(x >> 6) + 1] |= uint64_t{bits} >> 1 >> (~x & 63);
  }

 private:
  int32_t next(int32_t x, uint64_t flip) const {
    for (; x < kColumns; x = (x | 63) + 1) {
      if (const uint64_t bits = (words_[x >> 6] ^ flip) >> (x & 63))
        return x + std::countr_zero(bits);
    }
    return kColumns;
  }

  std::array<uint64_t, kColumns / 64 + 1> words_{};  // the last stays empty
};

}  // namespace bspforge::render_limits
