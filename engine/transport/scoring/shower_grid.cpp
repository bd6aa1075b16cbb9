#include "transport/scoring/shower_grid.hpp"

#include "transport/volume_names.hpp"

namespace shower {

/// As in Geant4's example Par04, which made the CaloChallenge's files: angles run from -180
/// degrees, and 0 lies towards the axis's rising polar angle.
Cylinder::Cylinder(model::Detector const& detector, GridRequest const& request)
    : counted_(detector.volumes.size(), 1) {
  auto const [layers, sectors, rings] = request.cells;
  Vec3d const axis = unit(request.axis);
  Vec3d const sideways = cross(Vec3d{0, 0, 1}, axis);
  Vec3d const quarter = norm(sideways) > 0 ? unit(sideways) : Vec3d{0, 1, 0};
  double const per_cm = rings / request.radius;
  shape_ = {request.origin,
            (layers / request.length) * axis,
            -per_cm * cross(quarter, axis),
            -per_cm * quarter,
            layers,
            sectors,
            rings,
            std::min(request.length / layers, request.radius / rings),
            nullptr,
            nullptr};
  for (int sector = 0; sector < sectors; ++sector) {
    auto const [sine, cosine] = math::sincos_turns(static_cast<double>(sector) / sectors);
    edges_.push_back(diamond_angle(cosine, sine));
  }
  if (request.volumes.empty()) return;
  std::ranges::copy(select_volumes(detector, request.volumes, "shower_grid.volumes"),
                    counted_.begin());
}

}  // namespace shower
