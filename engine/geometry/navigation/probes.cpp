#include "geometry/navigation/probes.hpp"

#include "core/random.hpp"
#include "geometry/solids/solid_queries.hpp"

namespace shower {

Probes probe(SolidsView const& solids, Solid const& solid, Bounds const& bounds) {
  constexpr int rays = 64;
  Probes probes;
  std::uint64_t stream = 0;
  Rng rng(0, 0, stream);
  auto const point_in_bounds = [&] {
    auto const u = uniform4<double>(rng);
    Vec3d const size = bounds.size();
    return bounds.low + Vec3d{u.a * size.x, u.b * size.y, u.c * size.z};
  };
  for (int i = 0; i < rays; ++i) {
    Vec3d const start = point_in_bounds();
    Vec3d const chord = point_in_bounds() - start;
    if (norm(chord) == 0) continue;
    bool const inside = !is_outside(solids, solid, start);
    Ray const ray{start, unit(chord)};
    Hit const hit = next_hit(solids, solid, ray, inside);
    if (hit.distance == never) continue;
    Vec3d const end = along(start, hit.distance, ray.direction);
    if (inside) probes.beyond[hit.face] = along(end, solids.push, hit.normal);
    Vec3d const within =
        inside && i % 4 == 0 ? start : along(end, inside ? -solids.push : solids.push, hit.normal);
    if (probes.within.size() < Probes::most_within && !is_outside(solids, solid, within)) {
      probes.within.push_back(within);
    }
  }
  return probes;
}

}  // namespace shower
