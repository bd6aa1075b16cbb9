#include "geometry/overlaps.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>
#include <utility>

#include "core/host_memory.hpp"
#include "geometry/bvh_builder.hpp"
#include "geometry/overlaps_probe.hpp"
#include "geometry/solid_queries.hpp"
#include "geometry/solid_store.hpp"

namespace shower {
namespace {

Vec3d transformed(model::Transform const& transform, Vec3d point) {
  return transform.rotation * point + transform.translation;
}

/// From the frame of one daughter to that of another.
model::Transform between(model::Transform const& from, model::Transform const& to) {
  return {to.rotation.transposed() * from.rotation,
          to.rotation.transposed_times(from.translation - to.translation)};
}

double thickness(Bounds const& bounds) { return -max_component(-bounds.size()); }

/// For each volume, from the frame of one of its touchables to the world's.
std::vector<model::Transform> world_poses(model::Detector const& detector) {
  std::vector<model::Transform> poses(detector.volumes.size());
  for (std::size_t mother = poses.size(); mother-- > 0;) {
    for (model::Placement const& daughter : detector.volumes[mother].daughters) {
      poses[daughter.volume] = {poses[mother].rotation * daughter.transform.rotation,
                                transformed(poses[mother], daughter.transform.translation)};
    }
  }
  return poses;
}

class OverlapFinder {
 public:
  OverlapFinder(model::Detector const& detector, OverlapSearch const& search)
      : detector_(detector),
        search_(search),
        store_(detector),
        solids_(store_.view(InHostMemory{})),
        probe_(solids_, search.tolerance, search.seed),
        poses_(world_poses(detector)) {}

  Overlaps find() && {
    for (mother_ = 0; mother_ < detector_.volumes.size(); ++mother_) {
      if (!daughters().empty()) search_mother();
    }
    std::ranges::stable_sort(overlaps_.found, std::greater{}, &Overlap::depth);
    return std::move(overlaps_);
  }

 private:
  [[nodiscard]] std::vector<model::Placement> const& daughters() const {
    return detector_.volumes[mother_].daughters;
  }
  [[nodiscard]] std::size_t solid_of(std::size_t daughter) const {
    return detector_.volumes[daughters()[daughter].volume].solid;
  }
  [[nodiscard]] Bounds bounds_in_mother(std::size_t daughter) const {
    return store_.bounds(solid_of(daughter)).transformed(daughters()[daughter].transform);
  }
  [[nodiscard]] bool has_enough() const { return pairs_ >= max_overlaps_in_mother; }

  void search_mother() {
    std::vector<BvhItem> items;
    for (std::uint32_t i = 0; i < daughters().size(); ++i)
      items.push_back({bounds_in_mother(i), i});
    std::vector<BvhNode> nodes;
    std::uint32_t const root = build_bvh(items, nodes);

    // By solid, so that each one's corners are found once.
    std::vector<std::size_t> order(daughters().size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t daughter) { return solid_of(daughter); });
    pairs_ = 0;
    deepest_.clear();
    for (std::size_t const daughter : order) {
      if (has_enough()) break;
      search_beyond_mother(daughter);
      BvhNode const own = rounded_outwards(bounds_in_mother(daughter));
      auto const gap = [&](BvhNode const& node) {
        return math::max(max_component(node.low - own.high), max_component(own.low - node.high));
      };
      search_bvh(nodes.data(), root, gap, 0, [&](std::uint32_t sibling) {
        if (sibling != daughter && !has_enough()) search_sibling(daughter, sibling);
        return has_enough() ? -never : 0;
      });
    }
    overlaps_.complete &= !has_enough();
    for (auto const& [volumes, pairs] : deepest_) {
      auto const depth = [](auto const& entry) { return entry.second.depth; };
      Overlap& overlap =
          overlaps_.found.emplace_back(std::ranges::max_element(pairs, {}, depth)->second);
      overlap.pairs = pairs.size();
    }
  }

  void search_beyond_mother(std::size_t daughter) {
    Trespass const trespass{store_.solid(solid_of(daughter)),
                            store_.solid(detector_.volumes[mother_].solid),
                            daughters()[daughter].transform, true};
    Bounds const& bounds = store_.bounds(solid_of(daughter));
    bool held = store_.is_convex(trespass.other);
    for (int corner = 0; corner < 8 && held; ++corner) {
      Vec3d const point{(corner & 1 ? bounds.high : bounds.low).x,
                        (corner & 2 ? bounds.high : bounds.low).y,
                        (corner & 4 ? bounds.high : bounds.low).z};
      held = signed_distance(solids_, trespass.other, transformed(trespass.to_other, point)) <
             search_.tolerance / 2;
    }
    if (held) return;
    record(daughter, std::nullopt,
           probe_.search(trespass, corners_of(solid_of(daughter)), bounds, search_.rays));
  }

  /// Each of the two takes its turn, with its own corners and half of the rays.
  void search_sibling(std::size_t daughter, std::size_t sibling) {
    model::Transform const& place = daughters()[daughter].transform;
    model::Transform const& other_place = daughters()[sibling].transform;
    Trespass const trespass{store_.solid(solid_of(daughter)), store_.solid(solid_of(sibling)),
                            between(place, other_place)};
    Bounds const& bounds = store_.bounds(solid_of(daughter));
    Bounds const& other = store_.bounds(solid_of(sibling));
    Bounds const region = bounds.intersection(other.transformed(between(other_place, place)));
    Bounds const other_region = other.intersection(bounds.transformed(trespass.to_other));
    if (std::min(thickness(region), thickness(other_region)) <= search_.tolerance) return;
    record(daughter, sibling,
           probe_.search(trespass, corners_of(solid_of(daughter)), region, (search_.rays + 1) / 2));
  }

  std::span<Vec3d const> corners_of(std::size_t solid) {
    if (std::exchange(cornered_solid_, solid) != solid) {
      corners_ = probe_.find_corners(store_.solid(solid), store_.bounds(solid));
    }
    return corners_;
  }

  void record(std::size_t daughter, std::optional<std::size_t> sibling, Witness const& witness) {
    if (witness.depth <= search_.tolerance) return;
    Vec3d const point = transformed(daughters()[daughter].transform, witness.point);
    if (sibling && *sibling < daughter) std::swap(daughter, *sibling);
    std::size_t const other = sibling ? daughters()[*sibling].volume : mother_;
    auto& pairs = deepest_[std::minmax(daughters()[daughter].volume, other)];
    auto const [entry, is_new] = pairs.try_emplace({daughter, sibling.value_or(daughter)});
    pairs_ += is_new ? 1 : 0;
    if (witness.depth <= entry->second.depth) return;
    entry->second = {mother_,       daughter, sibling,
                     witness.depth, point,    transformed(poses_[mother_], point)};
  }

  using IndexPair = std::pair<std::size_t, std::size_t>;

  model::Detector const& detector_;
  OverlapSearch search_;
  SolidStore store_;
  SolidsView solids_;
  OverlapProbe probe_;
  std::vector<model::Transform> poses_;
  Overlaps overlaps_;
  std::optional<std::size_t> cornered_solid_;
  std::vector<Vec3d> corners_;

  std::size_t mother_ = 0;
  std::size_t pairs_ = 0;
  /// In this mother, by the two logical volumes and then by the two placements.
  std::map<IndexPair, std::map<IndexPair, Overlap>> deepest_;
};

}  // namespace

Overlaps find_overlaps(model::Detector const& detector, OverlapSearch const& search) {
  return OverlapFinder(detector, search).find();
}

}  // namespace shower
