#include "nodes/tally.hpp"

#if defined(BSPFORGE_X86) && defined(_MSC_VER)
#include <immintrin.h>
#include <intrin.h>
#endif

namespace bspforge {

void tally_portable(CandidateBlock* blocks, size_t block_count, const TallyEdge* edges,
                    size_t edge_count) {
  for (CandidateBlock* out = blocks; out != blocks + block_count; ++out) {
    // A local copy aliases nothing, which lets compilers turn the lane loop into SSE2 or NEON.
    CandidateBlock c = *out;
    for (size_t k = 0; k < kLanes; ++k) c.front[k] = c.back[k] = c.split[k] = 0;
    for (size_t i = 0; i < edge_count; ++i) {
      const TallyEdge e = edges[i];
#if defined(__GNUC__)
#pragma GCC unroll 1  // unrolled first, the loop would not be vectorised
#endif
      for (size_t k = 0; k < kLanes; ++k) {
        const float a = c.nx[k] * e.ax + c.ny[k] * e.ay, b = c.nx[k] * e.bx + c.ny[k] * e.by;
        const int32_t front = -int32_t((a > b ? a : b) > c.high[k]);
        const int32_t back = -int32_t((a < b ? a : b) < c.low[k]);
        c.front[k] += front & e.weight;
        c.back[k] += back & e.weight;
        c.split[k] += front & back & e.split_cost;
      }
    }
    *out = c;
  }
}

#if !defined(BSPFORGE_X86)
bool has_avx2() { return false; }
void tally_avx2(CandidateBlock* blocks, size_t block_count, const TallyEdge* edges,
                size_t edge_count) {
  tally_portable(blocks, block_count, edges, edge_count);
}
#elif defined(_MSC_VER)
bool has_avx2() {
  int info[4];
  __cpuid(info, 1);
  constexpr int kOsxsaveAndAvx = 3 << 27, kXmmAndYmm = 6, kAvx2 = 1 << 5;
  if ((info[2] & kOsxsaveAndAvx) != kOsxsaveAndAvx) return false;
  if ((_xgetbv(0) & kXmmAndYmm) != kXmmAndYmm) return false;
  __cpuidex(info, 7, 0);
  return (info[1] & kAvx2) != 0;
}
#else
bool has_avx2() { return __builtin_cpu_supports("avx2"); }
#endif

}  // namespace bspforge
