#pragma once

#include <string>
#include <vector>

#include "core/random.hpp"
#include "geometry/geometry.hpp"
#include "geometry/voxels/voxel_store.hpp"

/// Primaries that start evenly by mass in a volume and all that it holds. A point is drawn in a box
/// around them, and kept with a chance that follows the density there.
namespace shower {

struct VolumeSourceView {
  Vec3d const* box = nullptr;     ///< A corner and three edges, in the world. Null for no source.
  float const* shares = nullptr;  ///< By tally: its density, over the highest in the source.
  std::uint32_t volume = no_index;
  std::uint32_t first_label = 0;  ///< The tally of a phantom's first material.

  [[nodiscard]] HOST_DEVICE Vec3d point(Uniform4<double> const& u) const {
    return along(along(along(box[0], u.a, box[1]), u.b, box[2]), u.c, box[3]);
  }

  /// The chance that a point is kept.
  [[nodiscard]] HOST_DEVICE float share(GeometryView const& geometry, VoxelView const& voxels,
                                        Location const& location) const {
    std::uint64_t ancestors = location.ancestors;
    for (std::uint32_t at = location.placement; geometry.placements[at].volume != volume;) {
      if (at == geometry.world) return 0;
      at = pop_mother(geometry.volumes[geometry.placements[at].mother], ancestors);
    }
    std::uint32_t const index = volume_index(geometry, location);
    if (index != voxels.volume) return shares[index];
    VoxelContent const content = voxels.at(location.position);
    return shares[first_label + content.label] * content.density;
  }

  /// As `locate`, but first draws the ray's position if there is a source.
  HOST_DEVICE bool place(GeometryView const& geometry, VoxelView const& voxels, Ray& ray, Rng& rng,
                         Location& location) const {
    while (true) {
      Uniform4<double> u{};
      if (box != nullptr) ray.position = point(u = uniform4<double>(rng));
      bool const is_inside = locate(geometry, ray, location);
      if (box == nullptr || (is_inside && u.d < share(geometry, voxels, location)))
        return is_inside;
    }
  }
};

/// Builds and owns a `VolumeSourceView`.
class VolumeSource {
 public:
  /// With no name there is no source. Throws `InputError` unless the name fits just one placed
  /// volume, and that has a mass which can be found in good time.
  VolumeSource(model::Detector const& detector, Geometry const& geometry, VoxelStore const& voxels,
               std::string const& name);

  /// `place(vector)` gives the address at which transport will read that array.
  template<class Place = InHostMemory>
  [[nodiscard]] VolumeSourceView view(Place&& place = {}) const {
    if (box_.empty()) return {};
    return {place(box_), place(shares_), volume_, first_label_};
  }

 private:
  std::vector<Vec3d> box_;
  std::vector<float> shares_;
  std::uint32_t volume_ = no_index;
  std::uint32_t first_label_;
};

}  // namespace shower
