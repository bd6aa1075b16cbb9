#include "transport/dose_scores.hpp"

#include <fmt/format.h>

#include <limits>

#include "transport/cell_masses.hpp"

namespace shower {
namespace {

std::vector<float> voxel_masses(model::Phantom const& phantom) {
  VoxelGrid const& grid = phantom.voxels->grid;
  std::vector<float> masses(grid.count());
  for (std::size_t i = 0; i < masses.size(); ++i) {
    masses[i] = static_cast<float>(phantom.density(i) * grid.voxel_volume());
  }
  return masses;
}

DoseMap make_map(DoseTally const& tally, std::vector<float> const& masses) {
  DoseMap map{tally.grid(), std::vector<float>(masses.size()), std::vector<float>(masses.size())};
  for (std::size_t i = 0; i < masses.size(); ++i) {
    auto const [mean, sem] = in_gray(tally.cell(i), masses[i]);
    map.dose[i] = static_cast<float>(mean);
    map.uncertainty[i] = static_cast<float>(sem.value_or(std::numeric_limits<double>::quiet_NaN()));
  }
  return map;
}

std::vector<Estimate> make_curve(DoseTally const& tally, std::vector<float> const& masses,
                                 int axis) {
  std::vector<double> planes(tally.grid().counts[axis]);
  for (std::size_t i = 0; i < masses.size(); ++i)
    planes[tally.grid().voxel_at(i)[axis]] += masses[i];
  std::vector<Estimate> curve;
  for (double const mass : planes) curve.push_back(in_gray(tally.plane(curve.size()), mass));
  return curve;
}

}  // namespace

void score_dose(DoseTally const& tally, model::Detector const& detector, DoseRequest const& request,
                int threads, Scores& scores) {
  scores.digest = fmt::format("{:016x}", tally.digest(std::stoull(scores.digest, nullptr, 16)));
  scores.dose_batches = tally.batches();
  if (!request.file && !request.curve_axis) return;
  std::vector<float> const masses = tally.is_on_phantom()
                                        ? voxel_masses(*detector.phantom)
                                        : cell_masses(detector, tally.grid(), threads);
  if (request.file) scores.dose_map = std::make_shared<DoseMap>(make_map(tally, masses));
  if (request.curve_axis) scores.depth_dose = make_curve(tally, masses, *request.curve_axis);
}

}  // namespace shower
