#pragma once

#include <deque>
#include <filesystem>
#include <vector>

#include "geometry/model.hpp"
#include "io/files/output_file.hpp"
#include "transport/problem.hpp"
#include "transport/results/scores.hpp"

namespace shower {

/// `dose.mha` has its errors in `dose-uncertainty.mha`.
std::filesystem::path uncertainty_file(std::filesystem::path const& dose_file);

/// All that is written for `file`: two images, and for `.mhd` their `.raw` data.
std::vector<std::filesystem::path> dose_files(std::filesystem::path const& file);

/// Writes the map of `scores` for the request's file, and adds each of those files to `files`.
void write_dose_files(DoseRequest const& request, model::Detector const& detector,
                      Scores const& scores, std::deque<OutputFile>& files);

}  // namespace shower
