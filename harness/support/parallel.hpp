#pragma once

#include <algorithm>
#include <atomic>
#include <functional>
#include <future>
#include <thread>
#include <vector>

namespace bench {

/// Calls `work` with each index below `count`, on up to 4 threads. What it throws is thrown here.
inline void in_parallel(std::size_t count, std::function<void(std::size_t)> const& work) {
  std::atomic<std::size_t> next = 0;
  auto const take_turns = [&] {
    for (std::size_t index = next++; index < count; index = next++) work(index);
  };
  std::vector<std::future<void>> others(std::clamp(std::thread::hardware_concurrency(), 1U, 4U) -
                                        1);
  for (auto& thread : others)
    thread = std::async(std::launch::async | std::launch::deferred, take_turns);
  take_turns();
  for (auto& thread : others) thread.get();
}

}  // namespace bench
