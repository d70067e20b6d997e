// Builds one map: runs the stages in parallel, and lets another thread watch.
#pragma once

#include <future>
#include <memory>
#include <optional>

#include "blockmap/blockmap.hpp"
#include "nodes/emit.hpp"
#include "reject/reject.hpp"

namespace bspforge {

// What to build. A stage whose field is empty is skipped.
struct JobSpec {
  std::vector<Strategy> strategies;
  NodeOutput output;
  std::optional<BlockmapSpec> blockmap;
  std::optional<SightRules> reject;
  std::optional<int32_t> distance;  // see far_apart
  // If not empty, it is emitted instead of searching; it must be a plan for this map.
  Plan plan = {};
  // If not empty, a second tree is adapted from these well-formed nodes.
  std::vector<Tree::Node> old_nodes = {};
};

struct JobResult {
  Faults faults;
  Plan plan;
  Tree tree;
  std::shared_ptr<JobResult> adapted;  // its plan and tree alone; none if the old nodes were no use
  std::vector<int32_t> blockmap;
  Reject reject;
  std::vector<uint8_t> far_apart;
  double nodes_seconds = 0, blockmap_seconds = 0, reject_seconds = 0;
};

class Job {
 public:
  static std::shared_ptr<Job> start(Pool& pool, Map map, const JobSpec& spec, bool avx2);

  // Whether it has ended, after waiting at most so long.
  bool wait(double seconds) const;

  double progress() const;

  // Waits for the end. Throws what the build threw.
  const JobResult& result() const { return result_.get(); }

 private:
  JobResult run(Pool& pool, const Map& map, const JobSpec& spec, bool avx2);

  std::array<double, 3> weights_{};  // of the stages below
  Progress nodes_, blockmap_, reject_;
  std::shared_future<JobResult> result_;
};

}  // namespace bspforge
