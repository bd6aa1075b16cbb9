#include "transport/setup.hpp"

#include "core/error.hpp"
#include "physics/single_tables.hpp"
#include "transport/volume_names.hpp"

namespace shower {
namespace {

Geometry make_geometry(model::Detector detector, Problem const& problem, Demands const& demands) {
  if (auto const cut = problem.physics.range_cut) {
    for (model::Volume& volume : detector.volumes) volume.cuts = {*cut, *cut};
  }
  Geometry geometry(detector, demands.navigator);
  GeometryView const view = geometry.view();
  Vec3d const gun = problem.beam.position;
  if (!demands.event_energy && distance_to(view, view.world, gun) > view.solids.push) {
    throw InputError("primaries.position: ({}, {}, {}) cm is outside the world volume '{}'", gun.x,
                     gun.y, gun.z, detector.volumes.back().name);
  }
  return geometry;
}

std::vector<MediumRequest> requests(model::Detector const& detector, Geometry const& geometry,
                                    ProcessScales const& scales) {
  std::vector<MediumRequest> media;
  for (auto const& [material, cuts] : geometry.media()) {
    media.push_back({&detector.materials[material], cuts.electron, cuts.photon, scales});
  }
  return media;
}

/// Scaled first, so that its square can neither overflow nor vanish.
Vec3d unit_direction(Vec3d d) {
  double const size = max_component(abs(d));
  return unit(Vec3d{d.x / size, d.y / size, d.z / size});
}

}  // namespace

std::vector<Within> field_extent(model::Detector const& detector, Problem const& problem) {
  if (problem.field_volumes.empty()) return {};
  std::vector<bool> const named = select_volumes(detector, problem.field_volumes, "field.volumes");
  if (named.back()) return {};
  std::vector<Within> within(named.size(), Within::none);
  std::vector<bool> placed(named.size());
  for (std::size_t mother = named.size(); mother-- > 0;) {
    if (named[mother]) within[mother] = Within::all;
    for (model::Placement const& daughter : detector.volumes[mother].daughters) {
      bool const differs = placed[daughter.volume] && within[daughter.volume] != within[mother];
      within[daughter.volume] = differs ? Within::some : within[mother];
      placed[daughter.volume] = true;
    }
  }
  return within;
}

Setup::Setup(model::Detector const& detector, Problem const& problem, int threads,
             Demands const& demands)
    : problem_(problem),
      geometry_(make_geometry(detector, problem, demands)),
      field_within_(demands.field_within.empty() ? field_extent(detector, problem)
                                                 : demands.field_within),
      readout_(demands.sensitive.empty() ? std::nullopt
                                         : std::optional(Readout(geometry_, demands.sensitive))),
      physics_(requests(detector, geometry_, problem.physics.cross_section_scale),
               demands.event_energy.value_or(problem.beam.energy), threads),
      direction_(unit_direction(problem.beam.direction.value_or(Vec3d{0, 0, 1}))),
      cell_count_(first_volume_cell + static_cast<std::uint32_t>(detector.volumes.size())) {
  if (demands.precision == Precision::single_precision) {
    single_physics_ = rounded(physics_.arrays());
  }
}

}  // namespace shower
