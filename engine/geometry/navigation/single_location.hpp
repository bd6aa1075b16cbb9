#pragma once

#include "core/precision.hpp"
#include "geometry/navigation/navigator.hpp"

/// Where a track is in single precision. Its position stays double, and so do the navigator's
/// answers: a float cannot say which side of a surface it is on to better than 1e-7 of the volume's
/// size, which is 10 um in a hall of 100 m. Only its direction and its moves are rounded.
namespace shower {

struct SingleRay {
  Vec3d position;
  Vec3<float> direction;
  std::uint32_t padding = 0;  ///< Unnamed, it would be copied byte by byte on a GPU.
};

struct SingleLocation : SingleRay {
  std::uint64_t ancestors;
  std::uint32_t placement;
};

template<class Real>
using RayIn = std::conditional_t<Single<Real>, SingleRay, Ray>;
template<class Real>
using LocationIn = std::conditional_t<Single<Real>, SingleLocation, Location>;

/// A track's place, as the navigator takes it.
template<class Place>
HOST_DEVICE Location widened(Place const& place) {
  return {{place.position, vec3_cast<double>(place.direction)}, place.ancestors, place.placement};
}

/// The other way.
template<class Real>
HOST_DEVICE void set_location(LocationIn<Real>& place, Location const& location) {
  place.position = location.position;
  place.direction = vec3_cast<Real>(location.direction);
  place.ancestors = location.ancestors;
  place.placement = location.placement;
}

/// A ray to ask the solids about. The simple ones do not need its length to be exactly 1.
template<class Real>
HOST_DEVICE Ray exact_ray(GeometryView const& geometry, Vec3d position, Vec3<Real> direction) {
  Vec3d const wide = vec3_cast<double>(direction);
  bool const mend = Single<Real> && repertoire_of(geometry.solids) > Repertoire::simple_solids;
  return {position, mend ? renormalized(wide) : wide};
}

}  // namespace shower
