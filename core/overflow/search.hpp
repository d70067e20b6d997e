// Holds the plan whose views overflow vanilla's renderer least, and improves it a round at a time.
#pragma once

#include <memory>

#include "overflow/subtree.hpp"

namespace bspforge::overflow {

struct Round {
  Strategy strategy;
  size_t part_edges;  // subtrees of at most this size are searched, in parallel
  size_t snapshots;   // the most that are kept for each subtree
  size_t width;       // see RoundContext
  int64_t work_per_edge;
  uint64_t seed;
};

// Totals over the critical views: those near a limit or a peak.
struct OverflowStats {
  double score = 0;
  int64_t views = 0, overflowing = 0;
  render_limits::Counts peaks{};
};

class OverflowSearch : public std::enable_shared_from_this<OverflowSearch> {
 public:
  // It starts from `rival` instead, if that is not empty and overflows less.
  // `step` is the size of the cells in which critical views are looked for.
  OverflowSearch(const render_limits::Surfaces& surfaces, Plan plan, Plan rival, bool own_angles,
                 int32_t step, const render_limits::Counts& limits);

  // Runs one round; rounds must not overlap. The first also finds the critical views.
  OverflowStats run(const Round& round, const Context& context);

  // Ends the round soon, keeping what it has found.
  void halt() { halted_ = true; }

  const Map& map() const { return surfaces_.map; }
  const Plan& plan() const { return plan_; }

 private:
  void prepare(const Context& context);
  void take_rival_if_better(const render_limits::RenderTree& own, const Context& context);
  void recount(const render_limits::RenderTree& render_tree,
               std::vector<render_limits::Sample>& samples, Pool& pool) const;
  OverflowStats stats_of(const std::vector<render_limits::Sample>& samples) const;

  const render_limits::Surfaces surfaces_;
  const EdgeSet edge_set_;
  const bool own_angles_;
  const int32_t step_;
  const render_limits::Counts limits_;
  Plan plan_, rival_;
  std::optional<EmitContext> emit_context_;
  std::optional<OverflowScore> score_;
  std::vector<render_limits::Sample> samples_;  // with their counts under the plan
  size_t most_segs_ = 0;
  std::atomic<bool> halted_ = false;
};

}  // namespace bspforge::overflow
