#pragma once

#include "field/field_map.hpp"
#include "field/helix.hpp"
#include "geometry/navigation/navigator.hpp"
#include "physics/tables/scaled_tables.hpp"
#include "transport/actions/majorants_view.hpp"
#include "transport/phantom.hpp"
#include "transport/scoring/scorer_table.hpp"
#include "transport/source/gun.hpp"
#include "transport/source/volume_source.hpp"

namespace shower {

/// The gun or the events, as transport reads it.
struct Source {
  Particle const* particles;
  std::uint32_t particle_count;
  double energy;
  Vec3d position;
  Vec3d direction;  ///< Unit.
  bool isotropic;
  std::uint64_t per_event = 1;
  std::uint64_t first = 0;        ///< The first primary of the slice that is running.
  Primary const* list = nullptr;  ///< If not null, the slice's primaries, in place of the gun's.
  GunView gun{};
  VolumeSourceView volume{};
  double const* weights =
      nullptr;  ///< If not null, the relative weight of each of the slice's events.

  [[nodiscard]] HOST_DEVICE std::uint64_t number_of(std::uint64_t index) const {
    return list != nullptr ? list[index - first].number : index;
  }

  /// The event of a primary, counted from the slice's first.
  [[nodiscard]] HOST_DEVICE std::uint32_t event_of(std::uint64_t index) const {
    if (list != nullptr) return list[index - first].event;
    return static_cast<std::uint32_t>((index - first) / per_event);
  }
};

/// What makes a field differ from place to place.
struct LocalField {
  FieldMapView map;  ///< If it has values, they replace the uniform field.
  double map_scale;
  Within const* within;  ///< By volume: where there is a field. Null for everywhere.
};

/// In an empty world with a field that is the same everywhere: how far along the field its contents
/// reach. In any other, there is no end to them.
struct Contents {
  double low = -never;
  double high = never;
};

/// Everything that transport reads and never changes.
template<class Real>
struct BasicWorld {
  GeometryView geometry;
  BasicPhysicsView<Real> physics;
  Source source;
  BasicField<Real> field;
  std::uint64_t seed;
  std::uint32_t cell_count;  ///< Of one group's tallies.
  bool msc;
  bool fluctuations;
  LocalField local_field{};
  ReadoutView readout{};
  PhantomView phantom{};
  DoseView dose{};
  MajorantsView majorants{};
  ScorersView scorers{};
  Features features{};            ///< That the run needs.
  double const* birks = nullptr;  ///< By tally: Birks' constant.
  CylinderView grid{};
  Screen const* screens = nullptr;  ///< By volume.
  Contents contents{};
  Real last_range = Real(final_range);       ///< The longest that a hinged step takes at once.
  Real inner_segment = Real(final_range);    ///< The longest in which only diffusion counts.
  std::uint8_t const* hands_back = nullptr;  ///< By volume, where steps are recorded.
  bool hands_back_at_rest = false;           ///< A positron that has stopped.

  [[nodiscard]] HOST_DEVICE bool keeps(Columns column) const {
    return (features.columns & column) != 0;
  }
};
using World = BasicWorld<double>;

/// Where a track is.
template<class Real>
struct BasicSite {
  std::uint32_t index;
  Volume const& volume;
  BasicMediumTables<Real> const& medium;

  [[nodiscard]] HOST_DEVICE BasicLeptonTables<Real> tables(BasicWorld<Real> const& world,
                                                           Particle lepton) const {
    return {world.physics, medium, lepton};
  }
};

template<class Real = double>
HOST_DEVICE BasicSite<Real> site_of(BasicWorld<Real> const& world, BasicTrack<Real> const& track) {
  std::uint32_t const index = volume_index(world.geometry, widened(track));
  Volume const& volume = world.geometry.volumes[index];
  return {index, volume, world.physics.media[volume.medium]};
}

/// The same in a world that may have a phantom.
template<class Real>
struct VoxelSite {
  std::uint32_t index;  ///< Of its tally.
  VoxelVolume volume;
  BasicMediumTables<Real> const& medium;

  [[nodiscard]] HOST_DEVICE ScaledLeptonTables<Real> tables(BasicWorld<Real> const& world,
                                                            Particle lepton) const {
    return {{world.physics, medium, lepton}, volume.content.density};
  }
};

template<bool Voxels, class Real>
using SiteFor = std::conditional_t<Voxels, VoxelSite<Real>, BasicSite<Real>>;

template<class Where>
using RegionOf = std::remove_cvref_t<decltype(Where::volume)>;

template<bool Voxels, class Real>
HOST_DEVICE SiteFor<Voxels, Real> site_for(BasicWorld<Real> const& world,
                                           BasicTrack<Real> const& track) {
  if constexpr (Voxels) {
    PhantomView const& phantom = world.phantom;
    std::uint32_t const index = volume_index(world.geometry, widened(track));
    VoxelVolume const volume = voxel_volume(world.geometry, phantom.voxels, index, track.position);
    std::uint32_t const label = volume.content.label;
    return {
        volume.divided ? phantom.first_tally + label : index, volume,
        world.physics.media[volume.divided ? phantom.first_medium + label : volume.whole.medium]};
  } else {
    return site_of(world, track);
  }
}

template<class Real = double>
HOST_DEVICE Rng rng_of(BasicWorld<Real> const& world, BasicTrack<Real>& track) {
  return {world.seed, track.group, track.stream};
}

}  // namespace shower
