#pragma once

#include <span>
#include <vector>

#include "geometry/geometry.hpp"
#include "physics/physics.hpp"
#include "transport/actions/majorants_view.hpp"

namespace shower {

/// For each volume, a bound on a photon's total cross section anywhere within its solid.
class Majorants {
 public:
  /// `of_voxels` is the bound within the detector's phantom, if it has one.
  Majorants(model::Detector const& detector, Geometry const& geometry, Physics const& physics,
            std::vector<float> const& of_voxels);

  /// `place(vector)` gives the address at which transport will read that array.
  template<class Place>
  [[nodiscard]] MajorantsView view(Place& place) const {
    return {place(volumes_), place(values_)};
  }

 private:
  std::vector<VolumeMajorant> volumes_;
  std::vector<float> values_;
};

/// For each cell of `PhotonGrid`, the highest of the bounds of the media from `first` on, each
/// times its factor in `densities`.
std::vector<float> highest_bounds(Physics const& physics, std::size_t first,
                                  std::span<float const> densities);

}  // namespace shower
