#include "transport/setup.hpp"

#include "core/error.hpp"

namespace shower {
namespace {

Geometry make_geometry(model::Detector detector, Problem const& problem) {
  if (auto const cut = problem.physics.range_cut) {
    for (model::Volume& volume : detector.volumes) volume.cuts = {*cut, *cut};
  }
  Geometry geometry(detector);
  GeometryView const view = geometry.view();
  Vec3d const gun = problem.beam.position;
  if (distance_to(view, view.world, gun) > view.solids.push) {
    throw InputError("primaries.position: ({}, {}, {}) cm is outside the world volume '{}'", gun.x,
                     gun.y, gun.z, detector.volumes.back().name);
  }
  return geometry;
}

std::vector<MediumRequest> requests(model::Detector const& detector, Geometry const& geometry) {
  std::vector<MediumRequest> media;
  for (auto const& [material, cuts] : geometry.media()) {
    media.push_back({&detector.materials[material], cuts.electron, cuts.photon});
  }
  return media;
}

/// Scaled first, so that its square can neither overflow nor vanish.
Vec3d unit_direction(Vec3d d) {
  double const size = max_component(abs(d));
  return unit(Vec3d{d.x / size, d.y / size, d.z / size});
}

}  // namespace

Setup::Setup(model::Detector const& detector, Problem const& problem, int threads)
    : problem_(problem),
      geometry_(make_geometry(detector, problem)),
      physics_(requests(detector, geometry_), problem.beam.energy, threads),
      direction_(unit_direction(problem.beam.direction.value_or(Vec3d{0, 0, 1}))),
      cell_count_(first_volume_cell + static_cast<std::uint32_t>(detector.volumes.size())) {}

}  // namespace shower
