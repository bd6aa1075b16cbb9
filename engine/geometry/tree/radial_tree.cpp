#include "geometry/tree/radial_tree.hpp"

#include <algorithm>

namespace shower {
namespace {

using Ring = RadialSorter::Ring;

/// A search by radius costs a root and a change of frame, so it must meet this many times fewer
/// boxes.
constexpr double least_gain = 1.5;
constexpr std::size_t most_samples = 64;

double radius_of(Vec3d point, int roundness) {
  return norm(Vec3d{point.x, point.y, roundness * point.z});
}

Ring common_part(Ring a, Ring b) {
  double const inner = std::max(a.inner, b.inner);
  return {inner, std::max(std::min(a.outer, b.outer), inner)};
}

Ring hull(Ring a, Ring b) { return {std::min(a.inner, b.inner), std::max(a.outer, b.outer)}; }

/// Of a placed box. None of its points lies behind the corner that is last along the radius through
/// its centre.
Ring ring_of_box(Bounds const& box, model::Transform const& transform, int roundness) {
  auto const place = [&](Vec3d point) {
    return transform.rotation * point + transform.translation;
  };
  Vec3d outwards = place(box.centre());
  outwards.z *= roundness;
  if (norm(outwards) > 0) outwards = unit(outwards);
  Ring ring{never, 0};
  for (int corner = 0; corner < 8; ++corner) {
    Vec3d const point = place({((corner & 1) != 0 ? box.high : box.low).x,
                               ((corner & 2) != 0 ? box.high : box.low).y,
                               ((corner & 4) != 0 ? box.high : box.low).z});
    ring = hull(ring, {std::max(dot(point, outwards), 0.0), radius_of(point, roundness)});
  }
  return ring;
}

Ring ring_of_outline(std::span<model::Corner const> outline) {
  auto const [least, most] = std::ranges::minmax(outline, {}, &model::Corner::r);
  return {least.r, most.r};
}

/// About z, as far as the shape's own figures say.
Ring ring_about_axis(model::Shape const& shape) {
  if (auto const* cone = std::get_if<model::Cone>(&shape)) {
    return hull({cone->inner_low, cone->outer_low}, {cone->inner_high, cone->outer_high});
  }
  if (auto const* polycone = std::get_if<model::Polycone>(&shape)) {
    return ring_of_outline(polycone->outline);
  }
  if (auto const* polyhedra = std::get_if<model::Polyhedra>(&shape)) {
    Ring const sides = ring_of_outline(polyhedra->outline);
    return {sides.inner,
            sides.outer / math::sincos(polyhedra->span.width / (2 * polyhedra->sides)).cos};
  }
  if (auto const* torus = std::get_if<model::Torus>(&shape)) {
    return {torus->swept - torus->outer, torus->swept + torus->outer};
  }
  auto const* const sphere = std::get_if<model::Sphere>(&shape);
  return {0, sphere != nullptr ? sphere->outer : never};
}

model::Transform seen_from(model::Transform const& frame, model::Transform const& placed) {
  return {frame.rotation.transposed() * placed.rotation,
          frame.rotation.transposed_times(placed.translation - frame.translation)};
}

std::size_t count_holders(std::span<BvhItem const> items, Vec3d point) {
  return std::ranges::count_if(items, [point](BvhItem const& item) {
    return max_component(item.bounds.low - point) <= 0 &&
           max_component(point - item.bounds.high) <= 0;
  });
}

}  // namespace

RadialSorter::RadialSorter(model::Detector const& detector, SolidStore const& solids,
                           std::span<Probes const> probes)
    : detector_(detector), solids_(solids), probes_(probes) {
  for (int roundness = 0; roundness < 2; ++roundness) {
    for (std::size_t solid = 0; solid < detector.solids.size(); ++solid) {
      rings_[roundness].push_back(common_part(ring_of_box(solids.bounds(solid), {}, roundness),
                                              own_ring(solid, roundness)));
    }
  }
}

Ring RadialSorter::own_ring(std::size_t solid, int roundness) const {
  model::Shape const& shape = detector_.solids[solid].shape;
  if (auto const* boolean = std::get_if<model::Boolean>(&shape)) {
    Ring const first = placed_ring(boolean->first, roundness);
    if (boolean->operation == model::Operation::subtract) return first;
    Ring const second = placed_ring(boolean->second, roundness);
    return boolean->operation == model::Operation::unite ? hull(first, second)
                                                         : common_part(first, second);
  }
  if (auto const* compound = std::get_if<model::Compound>(&shape)) {
    Ring ring{never, 0};
    for (model::Operand const& part : compound->parts)
      ring = hull(ring, placed_ring(part, roundness));
    return ring;
  }
  if (roundness == 0) return ring_about_axis(shape);
  auto const* const sphere = std::get_if<model::Sphere>(&shape);
  return sphere != nullptr ? Ring{sphere->inner, sphere->outer} : Ring{0, never};
}

Ring RadialSorter::placed_ring(model::Operand const& placed, int roundness) const {
  auto const& [rotation, translation] = placed.transform;
  Bounds const& bounds = solids_.bounds(placed.solid);
  Ring const of_box =
      ring_of_box(bounds, {rotation * scaling(placed.scale), translation}, roundness);
  if (abs(placed.scale) != Vec3d{1, 1, 1}) return of_box;
  // A tilt moves no point farther than its angle times the point's distance, and the angle is under
  // twice its sine.
  double const tilt = roundness == 0 ? 2 * radius_of(rotation * Vec3d{0, 0, 1}, 0) : 0;
  double const shift = radius_of(translation, roundness) + tilt * 2 * bounds.reach();
  Ring const own = rings_[roundness][placed.solid];
  return common_part(of_box, {own.inner - shift, own.outer + shift});
}

std::optional<RadialItems> RadialSorter::sort(model::Volume const& mother,
                                              std::span<BvhItem const> plain) const {
  std::span<model::Placement const> const daughters = mother.daughters;
  auto const solid_of = [&](std::size_t i) { return detector_.volumes[daughters[i].volume].solid; };
  std::optional<RadialItems> best;
  double most_gain = least_gain;
  for (int roundness = 0; roundness < 2; ++roundness) {
    std::vector<std::size_t> layers;
    for (std::size_t i = 0; i < daughters.size(); ++i) {
      if (rings_[roundness][solid_of(i)].inner > 0) layers.push_back(i);
    }
    if (layers.size() < 3) continue;
    std::size_t const middle = layers[layers.size() / 2];
    model::Transform const& frame = daughters[middle].transform;
    RadialItems radial{{plain[middle].placement, static_cast<float>(roundness)}, {}};
    for (std::size_t i = 0; i < daughters.size(); ++i) {
      model::Transform const transform = seen_from(frame, daughters[i].transform);
      Bounds bounds = solids_.bounds(solid_of(i)).transformed(transform);
      auto const [inner, outer] = placed_ring({solid_of(i), transform}, roundness);
      bounds.low.x = inner;
      bounds.high.x = outer;
      radial.items.push_back({bounds, plain[i].placement});
    }
    double plain_count = 0;
    double radial_count = 0;
    for (std::size_t i = 0; i < daughters.size(); i += 1 + daughters.size() / most_samples) {
      std::vector<Vec3d> const& within = probes_[daughters[i].volume].within;
      if (within.empty()) continue;
      auto const& [rotation, translation] = daughters[i].transform;
      Vec3d const point = rotation * within[i % within.size()] + translation;
      Vec3d const local = frame.rotation.transposed_times(point - frame.translation);
      plain_count += std::max<double>(count_holders(plain, point), 1);
      radial_count += std::max<double>(
          count_holders(radial.items, {radius_of(local, roundness), local.y, local.z}), 1);
    }
    if (plain_count > most_gain * radial_count) {
      most_gain = plain_count / radial_count;
      best = std::move(radial);
    }
  }
  return best;
}

}  // namespace shower
