// Builds one map: runs the stages side by side, and lets another thread watch.
#pragma once

#include <future>
#include <memory>

#include "nodes/tree.hpp"
#include "survey/faults.hpp"

namespace bspforge {

struct Recipe {
  Strategy strategy;
  int32_t west_tries = 1;  // see build_blockmap
  bool reject = true;
};

struct Built {
  Faults faults;
  Tree tree;
  std::vector<int32_t> blockmap;
  std::vector<uint8_t> reject;
  double nodes_seconds = 0, blockmap_seconds = 0, reject_seconds = 0;
};

class Job {
 public:
  static std::shared_ptr<Job> start(Pool& pool, Map map, const Recipe& recipe, bool avx2);

  // Whether it has ended, after waiting at most so long.
  bool wait(double seconds) const;

  double progress() const;

  // Waits for the end. Throws what the build threw.
  const Built& result() const { return result_.get(); }

 private:
  Built run(Pool& pool, const Map& map, const Recipe& recipe, bool avx2);

  bool with_reject_ = false;
  Progress nodes_, blockmap_, reject_;
  std::shared_future<Built> result_;
};

}  // namespace bspforge
