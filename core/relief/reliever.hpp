// Holds the plan that strains vanilla's renderer least, and improves it a round at a time.
#pragma once

#include <memory>

#include "relief/pruning.hpp"

namespace bspforge::relief {

struct Round {
  Strategy strategy;
  size_t part_edges;  // subtrees of at most this size are searched, side by side
  size_t glimpses;    // for each of them
  size_t width;       // see Workshop
  int64_t work_per_edge;
  uint64_t seed;
};

// Of the critical views.
struct Standing {
  double strain = 0;
  int64_t views = 0, overflowing = 0;
  views::Counts peaks{};
};

class Reliever : public std::enable_shared_from_this<Reliever> {
 public:
  // `step` is the size of the cells in which critical views are looked for.
  Reliever(const views::Surfaces& surfaces, Plan plan, bool own_angles, int32_t step,
           const views::Counts& limits);

  // One at a time. The first also finds the views.
  Standing run(const Round& round, const Context& context);

  // Ends the round soon, keeping what it has found.
  void halt() { halted_ = true; }

  const Map& map() const { return surfaces_.map; }
  const Plan& plan() const { return plan_; }

 private:
  void prepare(const Context& context);
  void recount(const views::Scene& scene, std::vector<views::Sample>& samples, Pool& pool) const;
  Standing standing_of(const std::vector<views::Sample>& samples) const;

  const views::Surfaces surfaces_;
  const Soup soup_;
  const bool own_angles_;
  const int32_t step_;
  const views::Counts limits_;
  Plan plan_;
  std::optional<Soil> soil_;
  std::optional<Strain> strain_;
  std::vector<views::Sample> samples_;  // with their counts under the plan
  size_t most_segs_ = 0;
  std::atomic<bool> halted_ = false;
};

}  // namespace bspforge::relief
