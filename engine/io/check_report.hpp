#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "geometry/census.hpp"
#include "geometry/overlaps.hpp"

namespace shower {

/// What `shower-sim check` has learnt of a detector.
struct CheckReport {
  Census census;
  double setup_seconds = 0;
  std::uint64_t host_peak_bytes = 0;
  OverlapSearch search;
  std::optional<Overlaps> overlaps;  ///< None if they were not looked for.
};

// Neither ends its last line.
std::string format_check_table(CheckReport const& report, model::Detector const& detector);
std::string format_check_json(CheckReport const& report, model::Detector const& detector);

}  // namespace shower
