// What a stage receives besides its input: threads, a progress counter and the choice of
// instruction set. None of them changes a result.
#pragma once

#include <atomic>
#include <cstdint>

#include "base/pool.hpp"

namespace bspforge {

// How far a stage has come, for another thread to display.
class Progress {
 public:
  void expect(size_t steps) { total_ += steps; }
  void advance(size_t steps) { done_.fetch_add(steps, std::memory_order_relaxed); }
  double fraction() const {
    const size_t done = done_, total = total_;
    return total == 0 ? 0 : done >= total ? 1 : double(done) / double(total);
  }

 private:
  std::atomic<size_t> done_ = 0, total_ = 0;
};

struct Context {
  Pool& pool;
  Progress& progress;
  bool avx2;
};

}  // namespace bspforge
