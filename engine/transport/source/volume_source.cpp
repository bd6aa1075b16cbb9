#include "transport/source/volume_source.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "transport/volume_names.hpp"

namespace shower {
namespace {

/// In g/cm^3. Anything thinner is a vacuum.
constexpr double least_source_density = 1e-10;

/// A source that keeps fewer of its points would take longer to start a primary than to follow it.
constexpr double least_kept_share = 1e-5;

struct PlacedOnce {
  std::size_t volume = 0;
  model::Transform to_world;
};

PlacedOnce find_placed_once(model::Detector const& detector, std::string const& name) {
  std::vector<bool> const named = select_volumes(detector, {name}, "primaries.volume");
  std::vector<double> copies(named.size());
  std::vector<model::Transform> frames(named.size());
  copies.back() = 1;
  PlacedOnce found;
  double count = 0;
  for (std::size_t mother = named.size(); mother-- > 0;) {
    auto const& [rotation, translation] = frames[mother];
    if (named[mother]) {
      found = {mother, frames[mother]};
      count += copies[mother];
    }
    for (auto const& [volume, inner, copy] : detector.volumes[mother].daughters) {
      copies[volume] += copies[mother];
      frames[volume] = {rotation * inner.rotation, rotation * inner.translation + translation};
    }
  }
  if (count != 1) {
    throw InputError("primaries.volume: '{}' is placed {} times; name a volume that is placed once",
                     name, count);
  }
  return found;
}

/// In a volume and all that it holds.
struct HeldMatter {
  double densest = 0;
  Bounds bounds;  ///< Of all but a vacuum.
};

/// `densities` are by tally.
HeldMatter matter_held(model::Detector const& detector, Geometry const& geometry,
                       VoxelStore const& voxels, std::vector<double> const& densities,
                       std::size_t source) {
  std::vector<HeldMatter> held(source + 1);
  for (std::size_t i = 0; i <= source; ++i) {
    auto& [densest, bounds] = held[i];
    if (detector.phantom && detector.phantom->volume == i) {
      for (std::size_t label = 0; label < voxels.densest().size(); ++label) {
        densest =
            std::max(densest, densities[detector.volumes.size() + label] * voxels.densest()[label]);
      }
    } else {
      densest = densities[i];
    }
    bool const is_empty = densest < least_source_density;
    if (!is_empty) bounds = geometry.bounds(detector.volumes[i].solid);
    for (model::Placement const& daughter : detector.volumes[i].daughters) {
      HeldMatter const& inner = held[daughter.volume];
      if (inner.densest < least_source_density) continue;
      densest = std::max(densest, inner.densest);
      if (is_empty) bounds.include(inner.bounds.transformed(daughter.transform));
    }
  }
  return held.back();
}

bool keeps_enough(VolumeSourceView const& source, GeometryView const& geometry,
                  VoxelView const& voxels) {
  constexpr double enough = 10;
  constexpr auto tries = static_cast<int>(enough / least_kept_share);
  std::uint64_t stream = 0;
  Rng rng(0, 0, stream);
  double kept = 0;
  for (int i = 0; i < tries && kept < enough; ++i) {
    Location location{};
    if (locate(geometry, {source.point(uniform4<double>(rng)), {0, 0, 1}}, location))
      kept += source.share(geometry, voxels, location);
  }
  return kept >= enough;
}

}  // namespace

VolumeSource::VolumeSource(model::Detector const& detector, Geometry const& geometry,
                           VoxelStore const& voxels, std::string const& name)
    : first_label_(static_cast<std::uint32_t>(detector.volumes.size())) {
  if (name.empty()) return;
  auto const [volume, to_world] = find_placed_once(detector, name);
  volume_ = static_cast<std::uint32_t>(volume);
  std::vector<double> densities;
  densities.reserve(detector.tally_count());
  for (model::Volume const& each : detector.volumes)
    densities.push_back(detector.materials[each.material].density);
  if (detector.phantom) {
    for (Material const& each : detector.phantom->materials) densities.push_back(each.density);
  }
  auto const [densest, bounds] = matter_held(detector, geometry, voxels, densities, volume);
  if (densest < least_source_density)
    throw InputError("primaries.volume: '{}' and all that it holds have no mass", name);
  for (double const density : densities) shares_.push_back(static_cast<float>(density / densest));
  Matrix3<double> const edges = (to_world.rotation * scaling(bounds.size())).transposed();
  box_ = {to_world.rotation * bounds.low + to_world.translation, edges.x, edges.y, edges.z};
  if (!keeps_enough(view(), geometry.view(), voxels.view())) {
    throw InputError(
        "primaries.volume: '{}' has under {:g} of the mass that its densest matter would give the "
        "box around it; name the part that holds the mass",
        name, least_kept_share);
  }
}

}  // namespace shower
