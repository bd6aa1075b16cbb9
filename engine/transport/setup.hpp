#pragma once

#include "geometry/geometry.hpp"
#include "physics/physics.hpp"
#include "transport/problem.hpp"
#include "transport/world.hpp"

namespace shower {

/// Builds and owns all that transport reads for one problem.
class Setup {
 public:
  /// Throws `InputError` if the gun is outside the world.
  Setup(model::Detector const& detector, Problem const& problem, int threads);

  /// `place(vector)` gives the address at which transport will read that array.
  template<class Place = InHostMemory>
  [[nodiscard]] World world(Place&& place = {}) const {
    Beam const& beam = problem_.beam;
    return {geometry_.view(place),
            physics_.view(place),
            {place(beam.particles), static_cast<std::uint32_t>(beam.particles.size()), beam.energy,
             beam.position, direction_, !beam.direction},
            make_field(problem_.field),
            problem_.seed,
            cell_count_,
            problem_.physics.msc,
            problem_.physics.fluctuations};
  }

 private:
  Problem problem_;
  Geometry geometry_;
  Physics physics_;
  Vec3d direction_;
  std::uint32_t cell_count_;
};

}  // namespace shower
