#include "job.hpp"

#include <chrono>

#include "reject/distance.hpp"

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

void side_by_side(Pool& pool, std::initializer_list<std::function<void()>> stages) {
  pool.for_each(stages.size(), [&](size_t k) { stages.begin()[k](); });
}

}  // namespace

std::shared_ptr<Job> Job::start(Pool& pool, Map map, const Recipe& recipe, bool avx2) {
  auto job = std::make_shared<Job>();
  auto promise = std::make_shared<std::promise<Built>>();
  job->weights_ = {6.0 * double(recipe.strategies.size()), recipe.blockmap ? 1.0 : 0,
                   recipe.reject ? 7.0 : 0};
  job->result_ = promise->get_future().share();
  pool.post([job, promise, &pool, map = std::move(map), recipe, avx2] {
    try {
      promise->set_value(job->run(pool, map, recipe, avx2));
    } catch (...) {
      promise->set_exception(std::current_exception());
    }
  });
  return job;
}

Built Job::run(Pool& pool, const Map& map, const Recipe& recipe, bool avx2) {
  const auto drawn = [](const Linedef& linedef) {
    return linedef.has_length() && (linedef.sides() & linedef.drawn);
  };
  if (std::ranges::none_of(map.linedefs, drawn)) {
    throw Unbuildable("it has no linedef with a length and a side to draw");
  }
  Built built;
  std::optional<Soup> soup;
  std::optional<Survey> survey;
  Plan& plan = built.plan;
  const auto search = [&] {
    if (recipe.strategies.empty() && recipe.plan.empty()) return;
    soup.emplace(map);
    plan = !recipe.plan.empty() ? recipe.plan
                                : plan_tree(*soup, recipe.strategies, {pool, nodes_, avx2});
  };
  const auto grow = [&] {
    if (soup) built.tree = grow_tree(*soup, plan, *survey, recipe.finish, pool);
  };
  const auto blockmap = [&] {
    if (recipe.blockmap)
      built.blockmap = build_blockmap(map, *recipe.blockmap, {pool, blockmap_, avx2});
  };
  const auto reject = [&] {
    if (recipe.reject)
      built.reject = build_reject(map, *survey, *recipe.reject, {pool, reject_, avx2});
    if (recipe.distance) built.far_apart = far_apart(map, *recipe.distance, pool);
  };
  // Each round pairs work that one thread must do alone with work that any number can share.
  side_by_side(pool, {timed(built.nodes_seconds, search), [&] { survey.emplace(map, pool); }});
  side_by_side(pool, {timed(built.nodes_seconds, grow), timed(built.reject_seconds, reject),
                      timed(built.blockmap_seconds, blockmap)});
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
