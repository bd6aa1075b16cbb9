#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <future>
#include <mutex>
#include <stop_token>
#include <thread>
#include <utility>

#include "backend/schedule/device_choice.hpp"
#include "backend/schedule/resources.hpp"
#include "core/stopwatch.hpp"

namespace shower {

/// What a thread does while the card has its job.
enum class Meanwhile { waits, goes_on };

/// A card that another program's threads share. Whenever one of its streams is free, that takes all
/// the jobs that wait.
template<class Job>
class CardQueue {
 public:
  using Work = std::function<void(std::vector<Job>, Executor&)>;

  /// `options.threads` are the program's. The other options get their defaults.
  CardQueue(Gpu& gpu, Setup const& setup, RunOptions& options, Work work)
      : spare_threads_(options.threads.value_or(1) - available_cores()),
        has_other_bits_(options.precision == Precision::single_precision),
        work_(std::move(work)) {
    gpu.upload(setup, is_frugal(options));
    fill_defaults(options, {}, &gpu);
    executors_ = add_executors(gpu, options);
    for (Executor* const executor : executors_) {
      servers_.emplace_back(
          [this, executor](std::stop_token const& stop) { serve(stop, *executor); });
    }
  }

  /// All its streams are alike.
  [[nodiscard]] Executor const& stream() const { return *executors_.front(); }

  /// Whether a job of this `seconds_for` is better on the card. A short one is, if its own thread
  /// or another can use the core meanwhile.
  [[nodiscard]] bool takes(double guess, Meanwhile meanwhile) const {
    constexpr double handing_over = 1e-4;
    if (has_other_bits_) return true;
    return meanwhile == Meanwhile::goes_on || idle_threads_ < spare_threads_
               ? guess > handing_over
               : choice_.card_is_sooner(guess);
  }

  /// For a job that the card did not take.
  void note_core(double guess, double seconds) { choice_.note_core(guess, seconds); }

  void push(Job job) {
    std::scoped_lock const lock(mutex_);
    waiting_.push_back(std::move(job));
    arrival_.notify_one();
  }

  template<class T>
  T wait_for(std::future<T> result) {
    if (result.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
      Stopwatch const clock;
      ++idle_threads_;
      result.wait();
      --idle_threads_;
      choice_.note_wait(clock.seconds());
    }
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
  DeviceChoice choice_;
  Work work_;
  std::mutex mutex_;
  std::condition_variable_any arrival_;
  std::vector<Job> waiting_;
  std::vector<Executor*> executors_;
  std::vector<std::jthread> servers_;
};

}  // namespace shower
