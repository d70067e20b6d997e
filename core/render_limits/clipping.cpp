#include "render_limits/clipping.hpp"

#include <algorithm>
#include <cstdlib>

#if defined(BSPFORGE_X86)
#include <emmintrin.h>
#endif

namespace bspforge::render_limits {
namespace {

void add_scalar(Clipping& clipping, const Drawseg& d) {
  for (int32_t x = d.first, offset = 0; x < d.stop; ++x, ++offset) {
    int16_t &above = clipping.above[x], &below = clipping.below[x];
    const int32_t high = std::max(d.top.at(offset), above + 1);
    const int32_t low = std::min(d.bottom.at(offset), below - 1);
    if (d.ceiling) d.ceiling->add_bits(x, std::min<int32_t>(high, below) > above + 1);
    if (d.floor) d.floor->add_bits(x, std::max<int32_t>(low, above) < below - 1);
    if (d.has_upper) {
      above = int16_t(std::max(std::min(d.back_top.at(offset), below - 1), high - 1));
    } else if (d.ceiling) {
      above = int16_t(high - 1);
    }
    if (d.has_lower) {
      below = int16_t(std::min(std::max(d.back_bottom.at(offset), above + 1), low + 1));
    } else if (d.floor) {
      below = int16_t(low + 1);
    }
  }
}

#if defined(BSPFORGE_X86)

// The rows of a WallEdge in eight columns at once.
class Rows {
 public:
  explicit Rows(const WallEdge& edge)
      : left_(_mm_setr_epi32(edge.row, edge.row + edge.step, edge.row + 2 * edge.step,
                             edge.row + 3 * edge.step)),
        step_(_mm_set1_epi32(4 * edge.step)) {}

  __m128i next() {
    const __m128i left = left_, right = _mm_add_epi32(left, step_);
    left_ = _mm_add_epi32(right, step_);
    return _mm_packs_epi32(_mm_srai_epi32(left, WallEdge::kBits),
                           _mm_srai_epi32(right, WallEdge::kBits));
  }

 private:
  __m128i left_, step_;
};

// add_scalar in SSE2, which every x86-64 processor has. Its rows saturate where the engine's wrap,
// so it is only for edges that stay within 16 bits.
void add_sse2(Clipping& clipping, const Drawseg& d) {
  Rows top(d.top), bottom(d.bottom), back_top(d.back_top), back_bottom(d.back_bottom);
  const __m128i one = _mm_set1_epi16(1), lanes = _mm_setr_epi16(0, 1, 2, 3, 4, 5, 6, 7);
  for (int32_t x = d.first; x < d.stop; x += Clipping::kLanes) {
    const __m128i inside = _mm_cmplt_epi16(lanes, _mm_set1_epi16(int16_t(d.stop - x)));
    const auto bits = [&](__m128i shows) {
      return uint8_t(_mm_movemask_epi8(_mm_packs_epi16(_mm_and_si128(shows, inside), shows)));
    };
    const auto store = [&](int16_t& to, __m128i old, __m128i rows) {
      _mm_storeu_si128(reinterpret_cast<__m128i*>(&to),
                       _mm_or_si128(_mm_and_si128(inside, rows), _mm_andnot_si128(inside, old)));
    };
    const __m128i above = _mm_loadu_si128(reinterpret_cast<const __m128i*>(&clipping.above[x]));
    const __m128i below = _mm_loadu_si128(reinterpret_cast<const __m128i*>(&clipping.below[x]));
    const __m128i first_free = _mm_adds_epi16(above, one), last_free = _mm_subs_epi16(below, one);
    const __m128i high = _mm_max_epi16(top.next(), first_free);
    const __m128i low = _mm_min_epi16(bottom.next(), last_free);
    __m128i new_above = above;
    if (d.ceiling)
      d.ceiling->add_bits(x, bits(_mm_cmpgt_epi16(_mm_min_epi16(high, below), first_free)));
    if (d.floor) d.floor->add_bits(x, bits(_mm_cmplt_epi16(_mm_max_epi16(low, above), last_free)));
    if (d.has_upper || d.ceiling) {
      new_above = _mm_subs_epi16(high, one);
      if (d.has_upper)
        new_above = _mm_max_epi16(_mm_min_epi16(back_top.next(), last_free), new_above);
      store(clipping.above[x], above, new_above);
    }
    if (d.has_lower || d.floor) {
      __m128i new_below = _mm_adds_epi16(low, one);
      if (d.has_lower)
        new_below = _mm_min_epi16(_mm_max_epi16(back_bottom.next(), _mm_adds_epi16(new_above, one)),
                                  new_below);
      store(clipping.below[x], below, new_below);
    }
  }
}

bool stays_in_16_bits(const WallEdge& edge, int32_t columns) {
  const int64_t start = int32_t(edge.row), end = start + int64_t{int32_t(edge.step)} * columns;
  return std::max(std::abs(start), std::abs(end)) < 32'000 << WallEdge::kBits;
}

#endif

}  // namespace

void Clipping::add(const Drawseg& d) {
#if defined(BSPFORGE_X86)
  const auto fits = [&](const WallEdge& edge) { return stays_in_16_bits(edge, d.stop - d.first); };
  if (fits(d.top) && fits(d.bottom) && fits(d.back_top) && fits(d.back_bottom))
    return add_sse2(*this, d);
#endif
  add_scalar(*this, d);
}

}  // namespace bspforge::render_limits
