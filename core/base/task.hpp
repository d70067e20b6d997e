// Work that runs on the pool while another thread watches.
#pragma once

#include <future>
#include <memory>

#include "base/context.hpp"

namespace bspforge {

template <typename Result>
class Task {
 public:
  // `work` takes a Context, and must own all that it uses.
  template <typename Work>
  static std::shared_ptr<Task> start(Pool& pool, bool avx2, Work work) {
    auto task = std::make_shared<Task>();
    auto promise = std::make_shared<std::promise<Result>>();
    task->result_ = promise->get_future().share();
    pool.post([task, promise, &pool, avx2, work = std::move(work)] {
      try {
        promise->set_value(work(Context{pool, task->progress_, avx2}));
      } catch (...) {
        promise->set_exception(std::current_exception());
      }
    });
    return task;
  }

  // Whether it has ended, after waiting at most so long.
  bool wait(double seconds) const {
    return result_.wait_for(std::chrono::duration<double>(seconds)) == std::future_status::ready;
  }

  double progress() const { return progress_.fraction(); }

  // Waits for the end. Throws what the work threw.
  const Result& result() const { return result_.get(); }

 private:
  Progress progress_;
  std::shared_future<Result> result_;
};

}  // namespace bspforge
