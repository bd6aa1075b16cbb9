#pragma once

#include <map>
#include <string>

#include "geometry/model.hpp"
#include "io/input/input.hpp"
#include "transport/results/run_report.hpp"

namespace shower {

/// The names that a run's files got, by the input's key. The dose's stands for all its
/// `dose_files`.
using WrittenFiles = std::map<std::string, std::filesystem::path>;

/// The rows of a file of crossings, by PDG code.
using CrossingCounts = std::map<int, std::uint64_t>;

/// The result of a run, as JSON. `reading_seconds` is the time taken by the input and the geometry
/// file, and `cores` the number of CPUs that the process may use.
std::string format_result(Input const& input, model::Detector const& detector,
                          RunReport const& report, double reading_seconds, int cores,
                          WrittenFiles const& files = {}, CrossingCounts const& crossings = {});

/// The build and its modes, as JSON.
std::string format_info();
std::string format_geant4_info(std::string_view version, std::string_view build);

}  // namespace shower
