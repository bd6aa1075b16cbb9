#include "transport/masses/ray_scales.hpp"

#include "core/random.hpp"

namespace shower {

RayScales::RayScales(model::Detector const& detector, Geometry const& geometry, std::uint32_t root,
                     int threads)
    : detector_(detector), view_(geometry.view()), store_(detector, threads) {
  view_.world = view_.volumes[root].first_placement;
  for (Material const& material : detector.materials)
    densest_ = std::max(densest_, material.density);
}

double RayScales::weigh(Bounds const& box, double goal, std::int64_t most_steps,
                        std::function<bool()> const& is_hurried, MassParts& parts) const {
  constexpr double fewest_rays = 256;
  constexpr double fewest_hurried_rays = 16;
  Vec3d const size = box.size();
  std::uint64_t stream = 0;
  Rng rng(0, 0, stream);
  MassParts sum = parts;
  MassParts stretch = parts;
  double rays = 0;
  double squares = 0;
  double error = never;
  // A grain that fills the share f of the box meets about f^(2/3) of the rays, so n rays may have
  // missed one of up to (3 / n)^(3/2).
  auto const unseen = [&] { return 3 * densest_ / sum.total() * math::sqrt(3 / rays); };
  while (rays < fewest_rays || (most_steps > 0 && (error > goal || unseen() > goal))) {
    if (rays >= fewest_hurried_rays && is_hurried()) break;
    // A ray that leaves the box comes back through the opposite face, so all points are as likely.
    auto const [x, y, z, unused] = uniform4<double>(rng);
    auto const [u, v, w, unused_too] = uniform4<double>(rng);
    Vec3d start{x, y, z};
    Vec3d const way{2 * u - 1, 2 * v - 1, 2 * w - 1};
    double const length = norm(scaling(size) * way);
    double const before = sum.total();
    for (double left = 1; left > 0;) {
      Hit const wall = box_exit({0.5, 0.5, 0.5}, {start - Vec3d{0.5, 0.5, 0.5}, way});
      double const share = math::min(wall.distance, left);
      stretch.clear();
      most_steps -= follow({box.low + scaling(size) * start, (1 / length) * (scaling(size) * way)},
                           share * length, stretch);
      sum.add(stretch, 1 / length);
      start = along(start, share, way) - wall.normal;
      left -= share;
    }
    double const total = sum.total();
    squares += math::square(total - before);
    rays += 1;
    error = total > 0 ? math::sqrt(math::max(squares / (total * total) - 1 / rays, 0.0)) : never;
  }
  parts.add(sum, size.x * size.y * size.z / rays);
  return error;
}

std::int64_t RayScales::follow(Ray const& ray, double length, MassParts& parts) const {
  constexpr std::int64_t most_crossings = 10'000'000;
  Solid const& outermost = view_.volumes[view_.placements[view_.world].volume].solid;
  Location location{};
  bool inside = false;
  std::int64_t steps = 0;
  for (double done = 0; done < length; ++steps) {
    if (steps > most_crossings) throw std::runtime_error("dose: a ray never leaves a cell");
    if (!inside) {
      location = {{along(ray.position, done, ray.direction), ray.direction}, 0, view_.world};
      inside = !is_outside(view_.solids, outermost, location.position);
      if (inside) {
        descend(view_, location);
      } else {
        done += next_hit(view_.solids, outermost, location, false).distance + 1e-6 * length;
      }
      continue;
    }
    std::uint32_t const index = volume_index(view_, location);
    VoxelVolume const volume = voxel_volume(view_, voxels_, index, location.position);
    Boundary const boundary = next_boundary(view_, volume, location, length - done);
    std::size_t const label = volume.content.label;
    Material const& material = volume.divided
                                   ? detector_.phantom->materials[label]
                                   : detector_.materials[detector_.volumes[index].material];
    parts.add(
        volume.divided ? detector_.volumes.size() + label : index,
        material.density * volume.content.density * math::min(boundary.distance, length - done));
    done += boundary.distance;
    if (done >= length) break;
    location.position = along(location.position, boundary.distance, location.direction);
    inside = cross_voxels(view_, location.position, boundary) || cross(view_, location, boundary);
    if (!inside) done += 1e-6 * length;
  }
  return steps + 1;
}

}  // namespace shower
