#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

namespace bench {

using Words = std::vector<std::string>;

template<class Part = std::identity>
bool contains(auto const& items, auto const& value, Part part = {}) {
  return std::ranges::find(items, value, part) != std::ranges::end(items);
}

/// The first item whose `part` has that value, or null.
auto const* find_by(auto const& items, auto const& value, auto part) {
  auto const found = std::ranges::find(items, value, part);
  return found == std::ranges::end(items) ? nullptr : &*found;
}

/// A member of each item, or what a function makes of each.
auto list_of(auto const& items, auto part) {
  std::vector<std::decay_t<decltype(std::invoke(part, *std::ranges::begin(items)))>> list;
  for (auto const& item : items) list.push_back(std::invoke(part, item));
  return list;
}

template<class Part = std::identity>
double sum_of(auto const& items, Part part = {}) {
  double sum = 0;
  for (auto const& item : items) sum += std::invoke(part, item);
  return sum;
}

std::string joined(auto const& texts, std::string const& separator) {
  std::string all;
  for (auto const& text : texts) all += separator + text;
  return all.erase(0, separator.size());
}

}  // namespace bench
