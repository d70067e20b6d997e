// Builds one map: runs the stages side by side, and lets another thread watch.
#pragma once

#include <future>
#include <memory>
#include <optional>

#include "blockmap/blockmap.hpp"
#include "nodes/tree.hpp"
#include "reject/reject.hpp"

namespace bspforge {

// A stage whose part is empty is left out.
struct Recipe {
  std::vector<Strategy> strategies;
  Finish finish;
  std::optional<BlockmapRecipe> blockmap;
  std::optional<SightRules> reject;
  std::optional<int32_t> distance;  // see far_apart
  Plan plan = {};                   // one made for this map, to be used instead of a search
};

struct Built {
  Faults faults;
  Plan plan;
  Tree tree;
  std::vector<int32_t> blockmap;
  Reject reject;
  std::vector<uint8_t> far_apart;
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

  std::array<double, 3> weights_{};  // of the stages below
  Progress nodes_, blockmap_, reject_;
  std::shared_future<Built> result_;
};

}  // namespace bspforge
