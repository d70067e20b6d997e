// The hot loop of node building: how much lies on either side of each candidate partition.
//
// It works in float and only ranks candidates; edge.hpp decides sides exactly. Both versions do the
// same IEEE operations in the same order, so they rank alike. This header is also compiled for
// AVX2, so it must define no function.
#pragma once

#include <cstddef>
#include <cstdint>

namespace bspforge {

inline constexpr size_t kLanes = 8;

// Larger than the error of float arithmetic at the edge of the coordinate range, so a point that is
// so far to one side by the tally really is on that side.
inline constexpr float kTallyMargin = 1.0f / 64;

// Eight candidates. A point is in front where nx * x + ny * y exceeds `high`, behind below `low`.
struct alignas(32) CandidateBlock {
  float nx[kLanes], ny[kLanes], low[kLanes], high[kLanes];
  int32_t front[kLanes], back[kLanes];  // out: the weight of edges that reach each side
  int32_t split[kLanes];                // out: the cost of edges that reach both
};

struct TallyEdge {
  float ax, ay, bx, by;
  int32_t weight, split_cost;
};

void tally_portable(CandidateBlock* blocks, size_t block_count, const TallyEdge* edges,
                    size_t edge_count);
void tally_avx2(CandidateBlock* blocks, size_t block_count, const TallyEdge* edges,
                size_t edge_count);

// Whether this processor and operating system can run tally_avx2.
bool has_avx2();

}  // namespace bspforge
