#pragma once

#include <string>
#include <vector>

#include "core/precision.hpp"
#include "geometry/navigation/navigator_choice.hpp"

namespace bench {

// The first of each is the usual one.
using shower::navigator_names;
using shower::precision_names;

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
