#pragma once

#include "physics/tables/pack_tables.hpp"
#include "transport/packs/track_lanes.hpp"

/// The tracks, their sites and the world, as a `ChargedStep` of a pack reads them.
namespace shower {

template<>
struct BasicTrack<Pack> {
  Vec3<Pack> position;
  Vec3<Pack> direction;
  Pack::Words particle;
  Pack::Words group;
  Pack energy;
  Pack paths;
  Pack::Words stream;
  LimitsFor<Pack> limits;

  HOST_DEVICE explicit BasicTrack(TrackLanes const& from) {
    load_rays(from);
    particle =
        Pack::Words::collect([&](int lane) { return std::uint64_t(from.tracks[lane]->particle); });
    group = Pack::Words::collect([&](int lane) { return std::uint64_t{from.tracks[lane]->group}; });
    auto const pair = Pack::load_pairs([&](int lane) { return &from.tracks[lane]->energy; });
    energy = pair.first;
    paths = pair.second;
    stream = Pack::Words::collect([&](int lane) { return from.tracks[lane]->stream; });
    limits = {Pack::collect([&](int lane) { return double{from.tracks[lane]->limits.cap}; }),
              Pack::collect([&](int lane) { return double{from.tracks[lane]->limits.least}; })};
  }

  HOST_DEVICE void store(TrackLanes const& to) const {
    store_rays(to);
    Pack::store_pairs([&](int lane) { return &to.tracks[lane]->energy; }, energy, paths);
    auto const streams = stream.lanes();
    auto const caps = limits.cap.lanes();
    auto const leasts = limits.least.lanes();
    for (int lane = 0; lane < Pack::width; ++lane) {
      to.tracks[lane]->stream = streams[lane];
      to.tracks[lane]->limits = {static_cast<float>(caps[lane]), static_cast<float>(leasts[lane])};
    }
  }

  HOST_DEVICE void load_rays(TrackLanes const& from) {
    auto const [x, y] = Pack::load_pairs([&](int lane) { return &from.tracks[lane]->position.x; });
    auto const [z, u] = Pack::load_pairs([&](int lane) { return &from.tracks[lane]->position.z; });
    auto const [v, w] = Pack::load_pairs([&](int lane) { return &from.tracks[lane]->direction.y; });
    position = {x, y, z};
    direction = {u, v, w};
  }

  HOST_DEVICE void store_rays(TrackLanes const& to) const {
    Pack::store_pairs([&](int lane) { return &to.tracks[lane]->position.x; }, position.x,
                      position.y);
    Pack::store_pairs([&](int lane) { return &to.tracks[lane]->position.z; }, position.z,
                      direction.x);
    Pack::store_pairs([&](int lane) { return &to.tracks[lane]->direction.y; }, direction.y,
                      direction.z);
  }
};

template<>
struct BasicWorld<Pack> {
  World const& whole;
  BasicNormalTable<Pack> normal{*whole.physics.normal};
  struct {
    BasicNormalTable<Pack> const* normal;
    BasicFurtherView<double> const* further;
  } physics{&normal, whole.physics.further};
  std::uint64_t seed = whole.seed;
  bool msc = whole.msc;
  bool fluctuations = whole.fluctuations;
  double last_range = whole.last_range;
  double inner_segment = whole.inner_segment;
};

/// `Scaled` if some lanes are among voxels that have densities of their own.
template<bool Scaled>
struct PackSite {
  TrackLanes const& lanes;
  struct {
    Pack::Mask convex;
  } volume{Pack::Mask::from_bits(lanes.convex)};
  struct {
    Pack electron_cut;
    Pack excitation_energy;
  } medium{Pack::collect([&](int lane) { return lanes.media[lane]->electron_cut; }),
           Pack::collect([&](int lane) { return lanes.media[lane]->excitation_energy; })};

  [[nodiscard]] HOST_DEVICE auto tables(BasicWorld<Pack> const& world,
                                        Pack::Words /*lepton*/) const {
    BasicLeptonTables<Pack> const plain(world.whole.physics, lanes.leptons.data());
    if constexpr (Scaled) {
      return ScaledLeptonTables<Pack>(
          plain, Pack::collect([&](int lane) { return double{lanes.contents[lane].density}; }));
    } else {
      return plain;
    }
  }
};

/// Boxes with no daughters are answered together, and other volumes one by one.
template<bool Scaled>
HOST_DEVICE Pack clearance_in(BasicWorld<Pack> const& /*world*/, PackSite<Scaled> const& site,
                              Vec3<Pack> point, Pack enough, Pack::Mask wanted) {
  auto const half = [&](int lane) { return &site.lanes.volumes[lane]->solid.half; };
  auto const [x, y] = Pack::load_pairs([&](int lane) { return &half(lane)->x; });
  Pack const z = Pack::collect([&](int lane) { return half(lane)->z; });
  Pack const in_box = -max_component(abs(point) - Vec3<Pack>{x, y, z});
  unsigned const others = wanted.bits() & ~site.lanes.empty_boxes;
  if (others == 0) return in_box;
  PerLane<double> safeties = in_box.lanes();
  site.lanes.find_safeties(others,
                           {point.x.lanes().data(), point.y.lanes().data(), point.z.lanes().data()},
                           enough.lanes().data(), safeties.data());
  return Pack::collect([&](int lane) { return safeties[lane]; });
}

template<bool Scaled>
HOST_DEVICE Sight<Pack> sight_in(BasicWorld<Pack> const& /*world*/, PackSite<Scaled> const& site,
                                 BasicTrack<Pack> const& /*track*/, Pack limit, Pack::Mask wanted) {
  PerLane<Sight<double>> sights{};
  site.lanes.find_sights(wanted.bits(), limit.lanes().data(), sights.data());
  auto const [distance, incidence] =
      Pack::load_pairs([&](int lane) { return &sights[lane].distance; });
  return {distance, incidence};
}

}  // namespace shower
