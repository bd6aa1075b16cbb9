#pragma once

#include <vector>

#include "verdicts/statistics.hpp"

namespace bench {

struct ChangePoint {
  std::size_t index;  ///< Of the first value after it.
  Measured change;    ///< The mean up to the next change, less that since the last.
};

/// The steps in a series of log times, in their order. Of `series` such series with no step, there
/// is a chance of about 1% or less that any shows one.
std::vector<ChangePoint> find_change_points(std::vector<double> const& values, std::size_t series);

}  // namespace bench
