#include "geometry/geometry.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <optional>

#include "core/error.hpp"
#include "core/random.hpp"
#include "geometry/bvh_builder.hpp"

namespace shower {
namespace {

using FaceProbes = std::array<std::optional<Vec3d>, face_count>;

/// A point just outside each face of a solid, as far as a few random rays find them.
FaceProbes probe_faces(SolidsView const& solids, Solid const& solid, Bounds const& bounds) {
  constexpr int rays = 64;
  FaceProbes probes;
  std::uint64_t stream = 0;
  Rng rng(0, 0, stream);
  auto const point_in_bounds = [&] {
    auto const u = uniform4<double>(rng);
    Vec3d const size = bounds.size();
    return bounds.low + Vec3d{u.a * size.x, u.b * size.y, u.c * size.z};
  };
  for (int i = 0; i < rays; ++i) {
    Vec3d const start = point_in_bounds();
    if (signed_distance(solids, solid, start) >= 0) continue;
    Ray const ray{start, unit(point_in_bounds() - start)};
    Hit const hit = next_hit(solids, solid, ray, true);
    probes[hit.face] = along(along(start, hit.distance, ray.direction), solids.push, hit.normal);
  }
  return probes;
}

}  // namespace

Geometry::Geometry(model::Detector const& detector) : solids_(detector) {
  add_volumes(detector);
  add_placements(detector);
  find_neighbours(detector);
}

Repertoire Geometry::repertoire() const {
  SolidKind hardest = SolidKind::box;
  for (Volume const& volume : volumes_) hardest = std::max(hardest, volume.solid.kind);
  if (hardest > SolidKind::cone) return Repertoire::all_solids;
  return hardest == SolidKind::box && rotations_.empty() ? Repertoire::aligned_boxes
                                                         : Repertoire::simple_solids;
}

void Geometry::add_volumes(model::Detector const& detector) {
  std::vector<std::uint32_t> times_placed(detector.volumes.size());
  times_placed.back() = 1;
  for (model::Volume const& mother : detector.volumes) {
    for (model::Placement const& daughter : mother.daughters) ++times_placed[daughter.volume];
  }
  std::uint32_t placements = 0;
  for (std::size_t i = 0; i < detector.volumes.size(); ++i) {
    model::Volume const& volume = detector.volumes[i];
    Medium const medium{volume.material, volume.cuts};
    auto const medium_index = std::find(media_.begin(), media_.end(), medium) - media_.begin();
    if (medium_index == std::ssize(media_)) media_.push_back(medium);
    Solid const& solid = solids_.solid(volume.solid);
    volumes_.push_back({solid, no_index, static_cast<std::uint32_t>(medium_index), placements,
                        static_cast<std::uint8_t>(std::bit_width(times_placed[i] - 1)),
                        volume.daughters.empty() && solids_.is_convex(solid), false});
    placements += times_placed[i];
  }
  placements_.resize(placements);
  copy_numbers_.resize(placements);
  daughters_.resize(volumes_.size());
}

void Geometry::add_placements(model::Detector const& detector) {
  std::vector<std::uint32_t> times_placed(volumes_.size());
  auto const place = [&](model::Placement const& daughter, std::uint32_t mother) {
    std::uint32_t const index =
        volumes_[daughter.volume].first_placement + times_placed[daughter.volume]++;
    Placement& placement = placements_[index];
    placement = {daughter.transform.translation,
                 no_index,
                 static_cast<std::uint32_t>(daughter.volume),
                 mother,
                 {}};
    copy_numbers_[index] = daughter.copy;
    if (daughter.transform.rotation != Matrix3<double>{}) {
      placement.rotation = static_cast<std::uint32_t>(rotations_.size());
      rotations_.push_back(daughter.transform.rotation);
    }
    return index;
  };
  place({volumes_.size() - 1, {}}, no_index);

  // From the world down, so that all the paths to a volume are known before its daughters' are.
  std::vector<int> path_bits(volumes_.size());
  for (auto mother = static_cast<std::uint32_t>(volumes_.size()); mother-- > 0;) {
    model::Volume const& model = detector.volumes[mother];
    if (model.daughters.empty()) continue;
    int const bits = path_bits[mother] + volumes_[mother].placement_bits;
    if (bits > 64) {
      throw InputError("volume '{}' lies under so many placements that its path exceeds 64 bits",
                       model.name);
    }
    std::vector<BvhItem> items;
    for (model::Placement const& daughter : model.daughters) {
      std::uint32_t const index = place(daughter, mother);
      daughters_[mother].push_back(index);
      Bounds const& bounds = solids_.bounds(detector.volumes[daughter.volume].solid);
      items.push_back({bounds.transformed(daughter.transform), index});
      path_bits[daughter.volume] = std::max(path_bits[daughter.volume], bits);
      if (volumes_[mother].turned || placements_[index].rotation != no_index) {
        volumes_[daughter.volume].turned = true;
      }
    }
    volumes_[mother].daughters = build_bvh(items, nodes_);
  }
}

void Geometry::find_neighbours(model::Detector const& detector) {
  GeometryView const geometry = view();
  std::vector<FaceProbes> probes;
  for (model::Volume const& volume : detector.volumes) {
    probes.push_back(
        probe_faces(geometry.solids, solids_.solid(volume.solid), solids_.bounds(volume.solid)));
  }
  for (Placement& placement : placements_) {
    for (int face = 0; face < face_count; ++face) {
      std::optional<Vec3d> const& probe = probes[placement.volume][face];
      placement.neighbours[face] =
          probe && placement.mother != no_index
              ? find_daughter(geometry, volumes_[placement.mother].daughters,
                              direction_out(geometry, placement, *probe) + placement.translation)
              : no_index;
    }
  }
}

}  // namespace shower
