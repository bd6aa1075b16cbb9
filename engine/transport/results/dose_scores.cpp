#include "transport/results/dose_scores.hpp"

#include <fmt/format.h>

#include <limits>

namespace shower {
namespace {

/// Only the cells that took energy are weighed.
template<class Energy>
CellMasses masses_of(DoseTally const& tally, model::Detector const& detector, VoxelGrid const& grid,
                     Energy const& energy_of, Weighing const& weighing) {
  std::vector<bool> wanted(grid.count());
  for (std::size_t i = 0; i < wanted.size(); ++i) wanted[i] = energy_of(i).mean != 0;
  std::size_t const root =
      tally.is_on_phantom() ? detector.phantom->volume : detector.volumes.size() - 1;
  return cell_masses(detector, root, grid, wanted, weighing);
}

Estimate dose_of(Estimate const& energy, CellMasses const& masses, std::size_t cell) {
  Estimate dose = in_gray(energy, masses.grams[cell]);
  if (auto const error = masses.errors.find(cell); error != masses.errors.end() && dose.sem)
    dose.sem = math::sqrt(math::square(*dose.sem) + math::square(dose.mean * error->second));
  return dose;
}

/// A phantom's is stored as its image is.
DoseMap make_map(DoseTally const& tally, model::Detector const& detector,
                 Weighing const& weighing) {
  VoxelGrid const& grid = tally.grid();
  CellMasses const masses = masses_of(
      tally, detector, grid, [&](std::size_t i) { return tally.cell(i); }, weighing);
  AxisOrder const order = tally.is_on_phantom() ? detector.phantom->voxels->order : AxisOrder{};
  DoseMap map{order.stored(grid), std::vector<float>(grid.count()),
              std::vector<float>(grid.count())};
  order.for_each_voxel(grid, [&](std::size_t stored, std::size_t cell) {
    auto const [mean, sem, seed_sem] = dose_of(tally.cell(cell), masses, cell);
    map.dose[stored] = static_cast<float>(mean);
    map.uncertainty[stored] =
        static_cast<float>(sem.value_or(std::numeric_limits<double>::quiet_NaN()));
  });
  return map;
}

std::vector<Estimate> make_curve(DoseTally const& tally, model::Detector const& detector, int axis,
                                 Weighing const& weighing) {
  VoxelGrid const& cells = tally.grid();
  auto const count = [&](int each) { return each == axis ? cells.counts[each] : 1; };
  auto const size = [&](int each) {
    return each == axis ? cells.size[each] : cells.counts[each] * cells.size[each];
  };
  VoxelGrid planes =
      VoxelGrid::around({0, 0, 0}, {count(0), count(1), count(2)}, {size(0), size(1), size(2)});
  planes.low = cells.low;
  std::vector<Estimate> curve;
  CellMasses const masses = masses_of(
      tally, detector, planes, [&](std::size_t i) { return tally.plane(i); }, weighing);
  for (std::size_t i = 0; i < planes.count(); ++i)
    curve.push_back(dose_of(tally.plane(i), masses, i));
  return curve;
}

}  // namespace

void score_dose(DoseTally const& tally, model::Detector const& detector, DoseRequest const& request,
                Weighing const& weighing, Scores& scores) {
  scores.digest = fmt::format("{:016x}", tally.digest(std::stoull(scores.digest, nullptr, 16)));
  scores.dose_batches = tally.batches();
  if (request.file)
    scores.dose_map = std::make_shared<DoseMap>(make_map(tally, detector, weighing));
  if (request.curve_axis)
    scores.depth_dose = make_curve(tally, detector, *request.curve_axis, weighing);
}

}  // namespace shower
