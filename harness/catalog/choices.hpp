#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace bench {

/// Those of `shower-sim`. The first of each is the usual one.
inline constexpr std::array<std::string_view, 2> navigator_names = {"solids", "surfaces"};
inline constexpr std::array<std::string_view, 2> precision_names = {"double", "single"};

/// Some navigators and some precisions. A list that is empty leaves the choice open.
struct Choices {
  std::vector<std::string> navigators{};
  std::vector<std::string> precisions{};

  bool is_open() const { return navigators.empty() && precisions.empty(); }

  /// With the other's list in place of each that is empty.
  Choices or_else(Choices const& other) const {
    return {navigators.empty() ? other.navigators : navigators,
            precisions.empty() ? other.precisions : precisions};
  }

  bool operator==(Choices const&) const = default;
};

}  // namespace bench
