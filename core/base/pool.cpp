#include "base/pool.hpp"

#include <algorithm>

namespace bspforge {

struct Pool::Loop {
  const std::function<void(size_t)>& body;
  size_t count, started = 0, finished = 0;
  std::exception_ptr error = nullptr;
};

Pool::Pool(int threads) {
  try {
    for (int i = 0; i < threads; ++i) workers_.emplace_back([this] { work(); });
  } catch (...) {
    close();
    throw;
  }
}

void Pool::close() {
  {
    std::lock_guard lock(mutex_);
    closed_ = true;
  }
  changed_.notify_all();
  for (std::thread& worker : workers_) worker.join();
  workers_.clear();
  jobs_.clear();
}

void Pool::post(std::function<void()> job) {
  std::lock_guard lock(mutex_);
  throw_if_closed();
  jobs_.push_back(std::move(job));
  changed_.notify_all();
}

void Pool::work() {
  std::unique_lock lock(mutex_);
  while (!closed_) {
    if (!jobs_.empty()) {
      std::function<void()> job = std::move(jobs_.front());
      jobs_.pop_front();
      lock.unlock();
      job();
      lock.lock();
    } else if (!loops_.empty()) {
      run_one(*loops_.front(), lock);
    } else {
      changed_.wait(lock);
    }
  }
}

void Pool::run_one(Loop& loop, std::unique_lock<std::mutex>& lock) {
  const size_t index = loop.started++;
  if (loop.started == loop.count) std::erase(loops_, &loop);
  if (!loop.error) {
    std::exception_ptr error;
    lock.unlock();
    try {
      throw_if_closed();
      loop.body(index);
    } catch (...) {
      error = std::current_exception();
    }
    lock.lock();
    if (!loop.error) loop.error = error;
  }
  if (++loop.finished == loop.count) changed_.notify_all();
}

void Pool::for_each(size_t count, const std::function<void(size_t)>& body) {
  if (count <= 1) {
    throw_if_closed();
    if (count) body(0);
    return;
  }
  Loop loop{body, count};
  std::unique_lock lock(mutex_);
  loops_.push_back(&loop);
  changed_.notify_all();
  while (loop.finished < count) {
    if (loop.started < count) {
      run_one(loop, lock);
    } else if (!loops_.empty()) {
      run_one(*loops_.front(), lock);
    } else {
      changed_.wait(lock);
    }
  }
  if (loop.error) std::rethrow_exception(loop.error);
}

void Pool::for_ranges(size_t count, size_t grain, const std::function<void(size_t, size_t)>& body) {
  for_each((count + grain - 1) / grain,
           [&](size_t i) { body(i * grain, std::min(count, (i + 1) * grain)); });
}

}  // namespace bspforge
