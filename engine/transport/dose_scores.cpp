#include "transport/dose_scores.hpp"

#include <fmt/format.h>

#include <limits>

#include "transport/cell_masses.hpp"

namespace shower {
namespace {

/// Only the cells that took energy are weighed.
template<class Energy>
std::vector<float> masses_of(DoseTally const& tally, model::Detector const& detector,
                             VoxelGrid const& grid, Energy const& energy_of, int threads) {
  std::vector<bool> wanted(grid.count());
  for (std::size_t i = 0; i < wanted.size(); ++i) wanted[i] = energy_of(i).mean != 0;
  std::size_t const root =
      tally.is_on_phantom() ? detector.phantom->volume : detector.volumes.size() - 1;
  return cell_masses(detector, root, grid, wanted, threads);
}

/// A phantom's is stored as its image is.
DoseMap make_map(DoseTally const& tally, model::Detector const& detector, int threads) {
  VoxelGrid const& grid = tally.grid();
  std::vector<float> const masses = masses_of(
      tally, detector, grid, [&](std::size_t i) { return tally.cell(i); }, threads);
  AxisOrder const order = tally.is_on_phantom() ? detector.phantom->voxels->order : AxisOrder{};
  DoseMap map{order.stored(grid), std::vector<float>(masses.size()),
              std::vector<float>(masses.size())};
  order.for_each_voxel(grid, [&](std::size_t stored, std::size_t cell) {
    auto const [mean, sem, seed_sem] = in_gray(tally.cell(cell), masses[cell]);
    map.dose[stored] = static_cast<float>(mean);
    map.uncertainty[stored] =
        static_cast<float>(sem.value_or(std::numeric_limits<double>::quiet_NaN()));
  });
  return map;
}

std::vector<Estimate> make_curve(DoseTally const& tally, model::Detector const& detector, int axis,
                                 int threads) {
  VoxelGrid const& cells = tally.grid();
  auto const count = [&](int each) { return each == axis ? cells.counts[each] : 1; };
  auto const size = [&](int each) {
    return each == axis ? cells.size[each] : cells.counts[each] * cells.size[each];
  };
  VoxelGrid planes =
      VoxelGrid::around({0, 0, 0}, {count(0), count(1), count(2)}, {size(0), size(1), size(2)});
  planes.low = cells.low;
  std::vector<Estimate> curve;
  for (double const mass : masses_of(
           tally, detector, planes, [&](std::size_t i) { return tally.plane(i); }, threads))
    curve.push_back(in_gray(tally.plane(curve.size()), mass));
  return curve;
}

}  // namespace

void score_dose(DoseTally const& tally, model::Detector const& detector, DoseRequest const& request,
                int threads, Scores& scores) {
  scores.digest = fmt::format("{:016x}", tally.digest(std::stoull(scores.digest, nullptr, 16)));
  scores.dose_batches = tally.batches();
  if (request.file) scores.dose_map = std::make_shared<DoseMap>(make_map(tally, detector, threads));
  if (request.curve_axis)
    scores.depth_dose = make_curve(tally, detector, *request.curve_axis, threads);
}

}  // namespace shower
