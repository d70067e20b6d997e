// Holds one map's best plan, and improves it a round at a time.
#pragma once

#include <future>
#include <memory>

#include "search/deepening.hpp"

namespace bspforge {

struct Round {
  Strategy strategy;
  SearchBreadth breadth;
  size_t part_edges;      // subtrees of at most this size are searched, in parallel
  int64_t work_per_edge;  // see SearchSpec
  uint64_t seed;
  bool split_free;  // first swap the plan for one without splits; do nothing if there is none
};

// What a plan's tree would have; visits / traffic is its mean depth.
struct TreeStats {
  int64_t splits = 0, subsectors = 1;
  int64_t visits = 0;  // the traffic of each seg times its depth
  int64_t traffic = 0;
};

class Refiner : public std::enable_shared_from_this<Refiner> {
 public:
  Refiner(Map map, Plan plan);

  // The previous round must have ended.
  void start(Pool& pool, const Round& round, bool avx2);

  // Whether the round has ended, after waiting at most so long. Throws what it threw.
  bool wait(double seconds) const;

  // Ends the round soon, keeping what it has found.
  void halt() { halted_ = true; }

  const Map& map() const { return map_; }

  // Call these only while no round is running.
  const Plan& plan() const { return plan_; }
  TreeStats stats() const;

 private:
  void run(const Round& round, const Context& context);

  const Map map_;
  const EdgeSet edge_set_;
  Plan plan_;
  std::atomic<bool> halted_ = false;
  std::shared_future<void> round_;
};

}  // namespace bspforge
