#include "geometry/geometry.hpp"

#include <algorithm>
#include <bit>
#include <optional>
#include <span>

#include "core/error.hpp"
#include "geometry/tree/bvh_grid_builder.hpp"

namespace shower {
namespace {

/// Tries a point of one daughter, in its mother's frame, on the others. Of two that share it, the
/// earlier becomes `overlapped`.
void find_overlapped(GeometryView const& geometry, std::uint32_t own, Vec3d point,
                     std::vector<bool>& overlapped) {
  Placement const* const placements = geometry.placements;
  // Otherwise a heap of n daughters in one place would take n^2.
  int tries_left = 256;
  search_bvh(geometry.nodes, geometry.volumes[placements[own].mother].daughters, PointBound(point),
             0, [&](std::uint32_t other) {
               std::uint32_t const earlier =
                   placements[other].precedence < placements[own].precedence ? other : own;
               if (other != own && !overlapped[earlier]) {
                 overlapped[earlier] =
                     distance_to(geometry, other, point, 2 * least_overlap) < -least_overlap;
               }
               return --tries_left > 0 ? 0 : -never;
             });
}

/// Of each solid, or of a wire in it: its second least extent, since a foil cannot be missed.
std::vector<double> solid_widths(model::Detector const& detector, SolidStore const& store) {
  std::vector<double> widths;
  for (model::Solid const& solid : detector.solids) {
    Vec3d const size = store.bounds(widths.size()).size();
    double width = std::max(std::min(size.x, size.y), std::min(std::max(size.x, size.y), size.z));
    if (auto const* torus = std::get_if<model::Torus>(&solid.shape)) width = 2 * torus->outer;
    if (!(width > 0)) width = never;
    auto const* const boolean = std::get_if<model::Boolean>(&solid.shape);
    bool const subtracts = boolean != nullptr && boolean->operation == model::Operation::subtract;
    model::for_each_operand(solid.shape, [&](model::Operand const& operand) {
      // Converters start a union with a speck, which is no wire.
      bool const is_long =
          max_component(store.bounds(operand.solid).size()) > 8 * widths[operand.solid];
      if (is_long && (!subtracts || &operand == &boolean->first))
        width = std::min(width, widths[operand.solid]);
    });
    widths.push_back(width);
  }
  return widths;
}

std::uint8_t chord_halvings(model::Detector const& detector, model::Volume const& mother,
                            std::vector<double> const& widths) {
  constexpr int most = 5;
  double width = never;
  for (model::Placement const& daughter : mother.daughters)
    width = std::min(width, widths[detector.volumes[daughter.volume].solid]);
  std::uint8_t halvings = 0;
  while (halvings < most && max_sagitta / (1 << 2 * halvings) > width / 32) ++halvings;
  return halvings;
}

}  // namespace

Geometry::Geometry(model::Detector const& detector, Navigator navigator) : solids_(detector) {
  if (navigator == Navigator::surfaces) regions_.emplace(detector, solids_);
  add_volumes(detector);
  std::vector<Probes> probes;
  probes.reserve(volumes_.size());
  SolidsView const solids = view().solids;
  for (std::size_t i = 0; i < volumes_.size(); ++i) {
    probes.push_back(probe(solids, volumes_[i].solid, solids_.bounds(detector.volumes[i].solid)));
  }
  add_placements(detector, RadialSorter(detector, solids_, probes));
  find_neighbours(probes);
}

Repertoire Geometry::repertoire() const {
  if (regions_) return regions_->has_holes() ? Repertoire::surfaces : Repertoire::plain_regions;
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
  std::vector<double> const widths = solid_widths(detector, solids_);
  std::uint32_t placements = 0;
  for (std::size_t i = 0; i < detector.volumes.size(); ++i) {
    model::Volume const& volume = detector.volumes[i];
    Medium const medium{volume.material, volume.cuts};
    auto const medium_index = std::find(media_.begin(), media_.end(), medium) - media_.begin();
    if (medium_index == std::ssize(media_)) media_.push_back(medium);
    Solid const& solid = solids_.solid(volume.solid);
    volumes_.push_back({regions_ ? regions_->region(volume.solid) : solid, no_index,
                        static_cast<std::uint32_t>(medium_index), placements,
                        static_cast<std::uint8_t>(std::bit_width(times_placed[i] - 1)),
                        volume.daughters.empty() && solids_.is_convex(solid), false,
                        chord_halvings(detector, volume, widths)});
    placements += times_placed[i];
  }
  placements_.resize(placements);
  copy_numbers_.resize(placements);
  daughters_.resize(volumes_.size());
}

void Geometry::add_placements(model::Detector const& detector, RadialSorter const& sorter) {
  std::vector<std::uint32_t> times_placed(volumes_.size());
  auto const place = [&](model::Placement const& daughter, std::uint32_t mother) {
    std::uint32_t const index =
        volumes_[daughter.volume].first_placement + times_placed[daughter.volume]++;
    Placement& placement = placements_[index];
    placement = {daughter.transform.translation,
                 no_index,
                 static_cast<std::uint32_t>(daughter.volume),
                 mother,
                 {},
                 mother == no_index ? 0 : static_cast<std::uint32_t>(daughters_[mother].size())};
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
    if (items.size() < fewest_grid_items) continue;
    std::optional<BvhGrid> grid;
    if (auto const radial = sorter.sort(model, items)) {
      grid = build_grid(radial->items, build_bvh(radial->items, nodes_), nodes_, cells_);
      if (grid) grid->frame = radial->frame;
    }
    if (!grid) grid = build_grid(items, volumes_[mother].daughters, nodes_, cells_);
    if (grid) {
      volumes_[mother].grid = static_cast<std::uint32_t>(grids_.size());
      grids_.push_back(*grid);
    }
  }
}

std::vector<bool> Geometry::find_intruders(std::vector<Probes> const& probes) {
  // Of all the daughters of one volume, so that a replica of millions is set up quickly.
  constexpr std::size_t most_points = 1 << 17;
  GeometryView const geometry = view();
  std::vector<bool> overlapped(placements_.size());
  std::vector<bool> intruders(placements_.size());
  for (std::size_t mother = 0; mother < volumes_.size(); ++mother) {
    for (std::uint32_t const index : daughters_[mother]) {
      Placement const& placement = placements_[index];
      std::span<Vec3d const> const points = probes[placement.volume].within;
      std::size_t const count =
          std::min(points.size(), 1 + most_points / daughters_[mother].size());
      for (Vec3d const local : points.first(count)) {
        Vec3d const point = direction_out(geometry, placement, local) + placement.translation;
        find_overlapped(geometry, index, point, overlapped);
        intruders[index] =
            intruders[index] || signed_distance(geometry.solids, volumes_[mother].solid, point,
                                                2 * least_overlap) > least_overlap;
      }
    }
  }
  for (std::size_t i = 0; i < placements_.size(); ++i) {
    if (overlapped[i]) {
      intruders[i] = true;
    } else {
      placements_[i].precedence = unchallenged;
    }
  }
  return intruders;
}

void Geometry::find_neighbours(std::vector<Probes> const& probes) {
  GeometryView const geometry = view();
  std::vector<bool> const intruders = find_intruders(probes);
  for (Placement& placement : placements_) {
    for (int face = 0; face < face_count; ++face) {
      std::optional<Vec3d> const& beyond = probes[placement.volume].beyond[face];
      std::uint32_t found = no_index;
      if (beyond && placement.mother != no_index) {
        Vec3d const point = direction_out(geometry, placement, *beyond) + placement.translation;
        bool deep = false;
        found = find_daughter(
            geometry, daughters_near(geometry, volumes_[placement.mother], point, 0), point, deep);
      }
      placement.neighbours[face] = found == no_index || intruders[found] ? no_index : found;
    }
  }
}

}  // namespace shower
