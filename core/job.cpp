#include "job.hpp"

#include <chrono>

#include "reject/distance.hpp"
#include "search/adapt.hpp"

namespace bspforge {
namespace {

using Seconds = std::chrono::duration<double>;

std::function<void()> timed(double& total, std::function<void()> work) {
  return [&total, work] {
    const auto start = std::chrono::steady_clock::now();
    work();
    total += Seconds(std::chrono::steady_clock::now() - start).count();
  };
}

void run_in_parallel(Pool& pool, std::initializer_list<std::function<void()>> stages) {
  pool.for_each(stages.size(), [&](size_t k) { stages.begin()[k](); });
}

}  // namespace

std::shared_ptr<Job> Job::start(Pool& pool, Map map, const JobSpec& spec, bool avx2) {
  auto job = std::make_shared<Job>();
  auto promise = std::make_shared<std::promise<JobResult>>();
  job->weights_ = {6.0 * double(spec.strategies.size()), spec.blockmap ? 1.0 : 0,
                   spec.reject ? 7.0 : 0};
  job->result_ = promise->get_future().share();
  pool.post([job, promise, &pool, map = std::move(map), spec, avx2] {
    try {
      promise->set_value(job->run(pool, map, spec, avx2));
    } catch (...) {
      promise->set_exception(std::current_exception());
    }
  });
  return job;
}

JobResult Job::run(Pool& pool, const Map& map, const JobSpec& spec, bool avx2) {
  const auto drawn = [](const Linedef& linedef) {
    return linedef.has_length() && (linedef.sides() & linedef.drawn);
  };
  if (std::ranges::none_of(map.linedefs, drawn)) {
    throw Unbuildable("it has no linedef with a length and a side to draw");
  }
  JobResult built;
  std::optional<EdgeSet> edge_set;
  std::optional<Survey> survey;
  Plan& plan = built.plan;
  const auto search = [&] {
    if (spec.strategies.empty() && spec.plan.empty()) return;
    edge_set.emplace(map);
    plan = !spec.plan.empty() ? spec.plan
                              : plan_tree(*edge_set, spec.strategies, {pool, nodes_, avx2});
  };
  const auto emit = [&] {
    if (edge_set) built.tree = emit_tree(*edge_set, plan, *survey, spec.output, pool);
  };
  const auto adapt_old = [&] {
    if (spec.old_nodes.empty()) return;
    Progress ignored;
    JobResult adapted;
    try {
      adapted.plan = adapt(*edge_set, spec.old_nodes, spec.strategies.at(0), {pool, ignored, avx2});
      adapted.tree = emit_tree(*edge_set, adapted.plan, *survey, spec.output, pool);
    } catch (const Unbuildable&) {
      return;  // the fresh tree stands
    }
    built.adapted = std::make_shared<JobResult>(std::move(adapted));
  };
  const auto blockmap = [&] {
    if (spec.blockmap)
      built.blockmap = build_blockmap(map, *spec.blockmap, {pool, blockmap_, avx2});
  };
  const auto reject = [&] {
    if (spec.reject)
      built.reject = build_reject(map, *survey, *spec.reject, plan, {pool, reject_, avx2});
    if (spec.distance) built.far_apart = far_apart(map, *spec.distance, pool);
  };
  // Each call combines single-threaded work with work that any number of threads can share.
  run_in_parallel(pool, {timed(built.nodes_seconds, search), [&] { survey.emplace(map, pool); }});
  double adapting_seconds = 0;
  run_in_parallel(pool,
                  {timed(adapting_seconds, adapt_old), timed(built.nodes_seconds, emit),
                   timed(built.reject_seconds, reject), timed(built.blockmap_seconds, blockmap)});
  built.nodes_seconds += adapting_seconds;
  built.faults = std::move(survey->faults);
  return built;
}

bool Job::wait(double seconds) const {
  return result_.wait_for(Seconds(seconds)) == std::future_status::ready;
}

double Job::progress() const {
  const auto [nodes, blockmap, reject] = weights_;
  const double done =
      nodes * nodes_.fraction() + blockmap * blockmap_.fraction() + reject * reject_.fraction();
  return done / std::max(1.0, nodes + blockmap + reject);
}

}  // namespace bspforge
