// The only file compiled for AVX2. It is called only where has_avx2() holds.
#include <immintrin.h>

#include "nodes/tally.hpp"

namespace bspforge {

void tally_avx2(CandidateBlock* blocks, size_t block_count, const TallyEdge* edges,
                size_t edge_count) {
  for (CandidateBlock* c = blocks; c != blocks + block_count; ++c) {
    const __m256 nx = _mm256_load_ps(c->nx), ny = _mm256_load_ps(c->ny);
    const __m256 low = _mm256_load_ps(c->low), high = _mm256_load_ps(c->high);
    const auto project = [&](float x, float y) {
      return _mm256_add_ps(_mm256_mul_ps(nx, _mm256_set1_ps(x)),
                           _mm256_mul_ps(ny, _mm256_set1_ps(y)));
    };
    __m256i fronts = _mm256_setzero_si256(), backs = fronts, splits = fronts;
    for (const TallyEdge* e = edges; e != edges + edge_count; ++e) {
      const __m256 a = project(e->ax, e->ay), b = project(e->bx, e->by);
      const __m256i front =
          _mm256_castps_si256(_mm256_cmp_ps(_mm256_max_ps(a, b), high, _CMP_GT_OQ));
      const __m256i back = _mm256_castps_si256(_mm256_cmp_ps(_mm256_min_ps(a, b), low, _CMP_LT_OQ));
      const __m256i weight = _mm256_set1_epi32(e->weight);
      fronts = _mm256_add_epi32(fronts, _mm256_and_si256(front, weight));
      backs = _mm256_add_epi32(backs, _mm256_and_si256(back, weight));
      splits = _mm256_add_epi32(splits, _mm256_and_si256(_mm256_and_si256(front, back),
                                                         _mm256_set1_epi32(e->split_cost)));
    }
    _mm256_store_si256(reinterpret_cast<__m256i*>(c->front), fronts);
    _mm256_store_si256(reinterpret_cast<__m256i*>(c->back), backs);
    _mm256_store_si256(reinterpret_cast<__m256i*>(c->split), splits);
  }
}

}  // namespace bspforge
