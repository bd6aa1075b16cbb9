#pragma once

#include "core/lanes.hpp"
#include "field/propagate.hpp"
#include "transport/actions/woodcock.hpp"

/// A photon's flight takes no notice of the volumes that are placed in its own (Woodcock et al.,
/// 1965). It is drawn for a bound on the cross sections of them all, and ends in an interaction
/// with the chance of the cross section there over that bound. On the way out of a volume, the
/// bound becomes its mother's.
namespace shower {

/// Takes a ray up the tree until its volume holds the part that is within `reach`, and then returns
/// true; or until the mother has another bound to fly under. To test the end costs less than to
/// find each exit, except from a box.
template<class Real>
HOST_DEVICE bool climb_under(BasicWorld<Real> const& world, Location& at, Real energy, Real bound,
                             double reach) {
  GeometryView const& geometry = world.geometry;
  MajorantsView const& majorants = world.majorants;
  if (!may_rotate(geometry) || reach == never) return false;
  while (true) {
    Placement const& placement = geometry.placements[at.placement];
    Solid const& solid = geometry.volumes[placement.volume].solid;
    double const margin = majorants.volumes[placement.volume].is_closed ? 0 : reach;
    Vec3d const end = along(at.position, reach, at.direction);
    if (signed_distance(geometry.solids, solid, end, margin) < -margin) return true;
    if (placement.mother == no_index || majorants.volumes[placement.mother].is_hall ||
        majorants.at(placement.mother, false, energy) > bound) {
      return false;
    }
    go_up(geometry, at);
  }
}

/// Takes a photon as many mean free paths of the bounds as it has to go, and sets `bound` to the
/// one at its end. Returns false if it leaves the world. `at` is left in a volume that holds it,
/// which need not be the deepest.
template<class Real>
HOST_DEVICE bool fly_under_bounds(BasicWorld<Real> const& world, Location& at, Real energy,
                                  Real paths, Real& bound, double& flown, bool& overlap) {
  GeometryView const& geometry = world.geometry;
  std::uint32_t index = volume_index(geometry, at);
  // In a gap of thin matter, a flight under the whole volume's bound would get nowhere.
  bool in_gap = world.majorants.volumes[index].sparse;
  while (true) {
    bound = world.majorants.at(index, in_gap, energy);
    double const reach = bound > 0 ? math::divide(paths, bound) : never;
    Boundary boundary;
    if (in_gap || !climb_under(world, at, energy, bound, reach)) {
      boundary =
          next_boundary(geometry, geometry.volumes[volume_index(geometry, at)], at, reach, in_gap);
    }
    at.position = along(at.position, math::min(boundary.distance, reach), at.direction);
    flown += math::min(boundary.distance, reach);
    if (boundary.distance > reach) return true;
    paths = math::max(math::fma(-static_cast<Real>(boundary.distance), bound, paths), Real(0));
    if (!pass(geometry, at, boundary, overlap)) return false;
    index = volume_index(geometry, at);
    in_gap = boundary.daughter == no_index && world.majorants.volumes[index].is_hall;
  }
}

/// Flies a photon to the next place where it may interact.
template<class Sink, class Real>
HOST_DEVICE Action fly_photon(BasicWorld<Real> const& world, TrackFor<Sink, Real>& track,
                              Sink& sink) {
  GeometryView const& geometry = world.geometry;
  // One that had to wait for room for its crossings takes the same flight again.
  bool const repeats = has_crossings<Sink> && track.stalls != 0;
  if constexpr (Sink::features.voxels) {
    Lanes const lanes;
    Action const next = repeats ? Action::none : fly_in_phantom(world, track, sink);
    lanes.rejoin();
    if (next != Action::none) return next;
  }
  Location at{exact_ray(geometry, track.position, track.direction), track.ancestors,
              track.placement};
  Real bound = 0;
  double flown = 0;
  bool overlap = false;
  Lanes const lanes;
  bool const inside = fly_under_bounds(world, at, track.energy, track.paths, bound, flown, overlap);
  lanes.rejoin();
  if constexpr (has_crossings<Sink>) {
    if (is_on<Crossings>(world)) {
      track.stalls = Crossings::fly(world, track, flown, sink) ? 0 : 1;
      if (track.stalls != 0) return Action::photon_flight;
    }
  }
  sink.count(Counter::photon_steps);
  add_flight_time<Sink>(track, flown);
  if (overlap) sink.add(track.group, overlaps_cell, 1);
  if (!inside) return escape(world, track, sink);
  descend(geometry, at);
  set_location<Real>(track, at);

  Rng rng = rng_of(world, track);
  auto const [u, next, unused1, unused2] = uniform4<Real>(rng);
  auto const site = site_for<Sink::features.voxels>(world, track);
  if (!site.medium.vacuum) {
    auto const& row = photon_row(world.physics, site.medium, track.energy);
    Real pick = u * bound;
    if constexpr (Sink::features.voxels) pick /= site.volume.content.density;
    if (pick < row.total(track.energy))
      return photon_interaction(world.physics, row, track.energy, pick);
  }
  track.paths = exponential_deviate<Real>(next);
  return Action::photon_flight;
}

}  // namespace shower
