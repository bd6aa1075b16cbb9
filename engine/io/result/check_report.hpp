#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "geometry/overlaps/overlaps.hpp"
#include "geometry/tree/census.hpp"
#include "io/json_values.hpp"

namespace shower {

/// What `shower-sim check` has learnt of a detector.
struct CheckReport {
  Census census;
  double setup_seconds = 0;
  std::uint64_t host_peak_bytes = 0;
  OverlapSearch search;
  std::optional<Overlaps> overlaps;  ///< None if they were not looked for.
};

std::string overlap_line(Overlap const& overlap, model::Detector const& detector);

/// The `overlaps` of a run's result.
Json describe_overlaps(model::Detector const& detector);

// Neither ends its last line.
std::string format_check_table(CheckReport const& report, model::Detector const& detector);
std::string format_check_json(CheckReport const& report, model::Detector const& detector);

}  // namespace shower
