#pragma once

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace shower {

/// Calls `work(i)` for each i below `count`, on up to `threads` threads.
template<class Work>
void for_each_index(std::size_t count, int threads, Work const& work) {
  std::atomic<std::size_t> next = 0;
  std::vector<std::future<void>> workers(std::min<std::size_t>(threads, count));
  for (auto& worker : workers) {
    worker = std::async(std::launch::async, [&] {
      for (std::size_t i = next++; i < count; i = next++) work(i);
    });
  }
  for (auto& worker : workers) worker.get();
}

}  // namespace shower
