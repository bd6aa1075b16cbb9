#include "geometry/overlaps/suspects.hpp"

#include <algorithm>
#include <numeric>

#include "core/host_memory.hpp"
#include "geometry/solids/solid_queries.hpp"
#include "geometry/tree/bvh_builder.hpp"

namespace shower {
namespace {

/// From the frame of one daughter to that of another.
model::Transform between(model::Transform const& from, model::Transform const& to) {
  return {to.rotation.transposed() * from.rotation,
          to.rotation.transposed_times(from.translation - to.translation)};
}

}  // namespace

Suspects::Suspects(model::Detector const& detector, double tolerance)
    : detector_(detector),
      tolerance_(tolerance),
      store_(detector),
      solids_(store_.view(InHostMemory{})) {}

void Suspects::for_each(std::uint32_t mother, std::size_t count, std::uint64_t most,
                        std::function<bool(Suspect const&)> const& visit) {
  if (count == 0) return;
  auto const& daughters = detector_.volumes[mother].daughters;
  auto const bounds_in_mother = [&](std::uint32_t daughter) {
    return bounds_of(daughters[daughter].volume).transformed(daughters[daughter].transform);
  };
  std::vector<BvhItem> items;
  for (std::uint32_t i = 0; i < count; ++i) items.push_back({bounds_in_mother(i), i});
  std::vector<BvhNode> nodes;
  std::uint32_t const root = build_bvh(items, nodes);

  // By solid, so that each one's corners are found once.
  std::vector<std::uint32_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::uint32_t daughter) {
    return detector_.volumes[daughters[daughter].volume].solid;
  });
  for (std::uint32_t const daughter : order) {
    Suspect const alone{mother, daughter, std::nullopt};
    bool goes_on = !may_poke_out(alone) || visit(alone);
    BvhNode const own = rounded_outwards(bounds_in_mother(daughter));
    auto const gap = [&](BvhNode const& node) {
      return math::max(max_component(node.low - own.high), max_component(own.low - node.high));
    };
    search_bvh(nodes.data(), root, gap, 0, [&](std::uint32_t sibling) {
      Suspect const pair{mother, daughter, sibling};
      goes_on = goes_on && ++comparisons_ < most;
      if (goes_on && sibling != daughter && thickness(region(pair)) > tolerance_ &&
          thickness(region(reversed(pair))) > tolerance_) {
        goes_on = visit(pair);
      }
      return goes_on ? 0 : -never;
    });
    if (!goes_on) return;
  }
}

std::size_t Suspects::other_volume(Suspect const& suspect) const {
  return suspect.sibling ? placement(reversed(suspect)).volume : suspect.mother;
}

Trespass Suspects::trespass(Suspect const& suspect) const {
  model::Placement const& own = placement(suspect);
  return {store_.solid(detector_.volumes[own.volume].solid),
          store_.solid(detector_.volumes[other_volume(suspect)].solid),
          suspect.sibling ? between(own.transform, placement(reversed(suspect)).transform)
                          : own.transform,
          !suspect.sibling};
}

Bounds Suspects::region(Suspect const& suspect) const {
  model::Placement const& own = placement(suspect);
  if (!suspect.sibling) return bounds_of(own.volume);
  model::Placement const& other = placement(reversed(suspect));
  return bounds_of(own.volume)
      .intersection(bounds_of(other.volume).transformed(between(other.transform, own.transform)));
}

bool Suspects::may_poke_out(Suspect const& suspect) const {
  Trespass const beyond = trespass(suspect);
  Bounds const bounds = region(suspect);
  bool held = store_.is_convex(beyond.other);
  for (int corner = 0; corner < 8 && held; ++corner) {
    Vec3d const point{(corner & 1 ? bounds.high : bounds.low).x,
                      (corner & 2 ? bounds.high : bounds.low).y,
                      (corner & 4 ? bounds.high : bounds.low).z};
    held = signed_distance(solids_, beyond.other, transformed(beyond.to_other, point)) <
           tolerance_ / 2;
  }
  return !held;
}

}  // namespace shower
