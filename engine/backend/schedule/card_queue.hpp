#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <future>
#include <mutex>
#include <stop_token>
#include <thread>
#include <utility>

#include "backend/schedule/resources.hpp"

namespace shower {

/// Roughly, on one core.
inline double seconds_for(double energy, std::size_t tracks) {
  return 0.5e-6 * energy / units::MeV + 2e-6 * static_cast<double>(tracks);
}

/// A card that another program's threads share. Whenever one of its streams is free, that takes all
/// the jobs that wait.
template<class Job>
class CardQueue {
 public:
  using Work = std::function<void(std::vector<Job>, Executor&)>;

  /// About what a card takes over any shower, however small.
  static constexpr double latency = 0.008;

  /// `options.threads` are the program's. The other options get their defaults.
  CardQueue(Gpu& gpu, Setup const& setup, RunOptions& options, Work work)
      : spare_threads_(options.threads.value_or(1) - available_cores()),
        has_other_bits_(options.precision == Precision::single_precision),
        work_(std::move(work)) {
    gpu.upload(setup);
    fill_defaults(options, {}, &gpu);
    for (Executor* const executor : add_executors(gpu, options)) {
      servers_.emplace_back(
          [this, executor](std::stop_token const& stop) { serve(stop, *executor); });
    }
  }

  /// Whether a job that would take a core so long is better on the card. A short one is, if another
  /// thread can use the core meanwhile.
  [[nodiscard]] bool takes(double seconds) const {
    constexpr double handing_over = 1e-4;
    return has_other_bits_ || seconds > (idle_threads_ < spare_threads_ ? handing_over : latency);
  }

  void push(Job job) {
    std::scoped_lock const lock(mutex_);
    waiting_.push_back(std::move(job));
    arrival_.notify_one();
  }

  template<class T>
  T wait_for(std::future<T> result) {
    ++idle_threads_;
    result.wait();
    --idle_threads_;
    return result.get();
  }

 private:
  void serve(std::stop_token const& stop, Executor& executor) {
    std::unique_lock lock(mutex_);
    while (arrival_.wait(lock, stop, [&] { return !waiting_.empty(); })) {
      std::vector<Job> jobs = std::exchange(waiting_, {});
      lock.unlock();
      work_(std::move(jobs), executor);
      lock.lock();
    }
  }

  int spare_threads_;
  bool has_other_bits_;
  std::atomic<int> idle_threads_ = 0;
  Work work_;
  std::mutex mutex_;
  std::condition_variable_any arrival_;
  std::vector<Job> waiting_;
  std::vector<std::jthread> servers_;
};

}  // namespace shower
