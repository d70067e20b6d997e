// Worker threads for whole jobs, and for fork-join loops inside them.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace bspforge {

struct Cancelled : std::exception {
  const char* what() const noexcept override { return "cancelled"; }
};

class Pool {
 public:
  explicit Pool(int threads);
  ~Pool() { close(); }

  // Queues a job, which must not throw. Workers prefer a new job to helping with another's loop.
  void post(std::function<void()> job);

  // Calls body(0) to body(count - 1), sharing the calls with idle workers. Loops may nest.
  void for_each(size_t count, const std::function<void(size_t)>& body);

  // Calls body(begin, end) for consecutive ranges of at most `grain` items.
  void for_ranges(size_t count, size_t grain, const std::function<void(size_t, size_t)>& body);

  // Cancels all work and joins the workers.
  void close();

  // Long computations call this often enough to stop within milliseconds.
  void throw_if_closed() const {
    if (closed_.load(std::memory_order_relaxed)) throw Cancelled();
  }

 private:
  struct Loop;
  void work();
  void run_one(Loop& loop, std::unique_lock<std::mutex>& lock);

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> jobs_;
  std::vector<Loop*> loops_;  // those with calls not yet started, oldest (so largest) first
  std::atomic<bool> closed_ = false;
  std::vector<std::thread> workers_;
};

}  // namespace bspforge
