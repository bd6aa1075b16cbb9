#pragma once

#include <array>
#include <string_view>

namespace bench {

inline constexpr std::array<std::string_view, 2> suite_names = {"quick", "full"};
inline constexpr std::string_view quick_suite = "quick";
inline constexpr std::string_view default_suite = "full";

/// How long each case is measured for.
struct Effort {
  int repeats = 0;
  double seconds = 0;  ///< The transport time that one repeat aims at.
};

constexpr Effort default_effort(std::string_view suite) {
  return {.repeats = suite == quick_suite ? 2 : 5, .seconds = 3};
}

}  // namespace bench
