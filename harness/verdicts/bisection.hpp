#pragma once

#include <functional>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

namespace bench {

/// Of `count` items, the first is good and the last bad. Returns the first and the last that may be
/// the first bad one: they differ only where `is_bad` could not tell.
inline std::pair<std::size_t, std::size_t> bisect(
    std::size_t count, std::function<std::optional<bool>(std::size_t)> const& is_bad) {
  std::size_t good = 0;
  std::size_t bad = count - 1;
  std::vector<std::size_t> open(count - 2);
  std::iota(open.begin(), open.end(), 1);
  while (!open.empty()) {
    std::size_t const middle = open[open.size() / 2];
    if (auto const answer = is_bad(middle)) (*answer ? bad : good) = middle;
    std::erase_if(
        open, [&](std::size_t index) { return index == middle || index <= good || index >= bad; });
  }
  return {good + 1, bad};
}

}  // namespace bench
