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

/// The same for many small jobs. Each thread takes one stretch of them, if it gets `least` or so.
template<class Work>
void for_each_in_stretches(std::size_t count, std::size_t least, int threads, Work const& work) {
  std::size_t const parts = std::min<std::size_t>(count / least + 1, threads);
  auto const stretch = [&](std::size_t part) {
    for (std::size_t i = count * part / parts; i < count * (part + 1) / parts; ++i) work(i);
  };
  if (parts == 1) return stretch(0);
  for_each_index(parts, threads, stretch);
}

}  // namespace shower
