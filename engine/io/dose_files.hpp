#pragma once

#include <filesystem>
#include <vector>

#include "geometry/model.hpp"
#include "transport/problem.hpp"
#include "transport/scores.hpp"

namespace shower {

/// `dose.mha` has its errors in `dose-uncertainty.mha`.
std::filesystem::path uncertainty_file(std::filesystem::path const& dose_file);

/// All that is written for `file`: two images, and for `.mhd` their `.raw` data.
std::vector<std::filesystem::path> dose_files(std::filesystem::path const& file);

/// Throws `InputError` if the problem asks for dose files that cannot be made. For before a run.
void check_dose_files(Problem const& problem);

/// Writes the map of `scores`, if it has one.
void write_dose_files(Problem const& problem, model::Detector const& detector,
                      Scores const& scores);

}  // namespace shower
