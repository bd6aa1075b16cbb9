#include "io/gdml/solids/primitives.hpp"

#include <algorithm>

#include "geometry/solids/quadric_shapes.hpp"

namespace shower::gdml {
namespace {

/// The outward normal of a cutTube's `end`, "low" or "high", which lies at `sign` z.
Vec3d cut_normal(Dimensions const& tube, std::string const& end, double sign) {
  Vec3d const normal{tube.number(end + "X"), tube.number(end + "Y"), tube.number(end + "Z")};
  if (normal == Vec3d{0, 0, 0}) return {0, 0, sign};
  if (!(sign * unit(normal).z > 1 / max_scale)) {
    tube.element.fail("{}Z must be {} 0: the normal points out of the tube", end,
                      sign > 0 ? "above" : "below");
  }
  return unit(normal);
}

}  // namespace

model::Shape read_sphere(Dimensions const& sphere) {
  auto const [inner, outer] = sphere.shell_radii();
  double const start = to_turns(sphere.angle("starttheta"));
  double const width = to_turns(sphere.angle("deltatheta"));
  if (start < 0 || start >= 0.5) {
    sphere.element.fail("starttheta must be at least 0, and below 180 degrees");
  }
  if (width <= 0) sphere.element.fail("deltatheta must be above 0");
  model::Sphere solid{inner, outer, std::nullopt, std::nullopt, sphere.wedge()};
  if (start > turn_tolerance) solid.theta_start = 2 * pi<> * start;
  if (start + width < 0.5 - turn_tolerance) solid.theta_end = 2 * pi<> * (start + width);
  return solid;
}

model::Shape read_orb(Dimensions const& orb) {
  return model::Sphere{0, orb.positive("r"), std::nullopt, std::nullopt, std::nullopt};
}

model::Shape read_torus(Dimensions const& torus) {
  auto const [inner, outer] = torus.shell_radii();
  return model::Torus{inner, outer, torus.radii("rmax", "rtor").second, torus.wedge()};
}

model::Shape read_cut_tube(Dimensions const& tube) {
  auto const [inner, outer] = tube.shell_radii();
  double const half_z = tube.positive("z") / 2;
  Vec3d const low = cut_normal(tube, "low", -1);
  Vec3d const high = cut_normal(tube, "high", 1);
  return model::cut_tube(inner, outer, half_z, low, high, tube.wedge());
}

model::Shape read_eltube(Dimensions const& eltube) {
  return model::elliptical_tube(
      {eltube.positive("dx"), eltube.positive("dy"), eltube.positive("dz")});
}

model::Shape read_ellipsoid(Dimensions const& ellipsoid) {
  double const x = ellipsoid.positive("ax");
  double const y = ellipsoid.positive("by");
  double const z = ellipsoid.positive("cz");
  double const first = ellipsoid.cut("zcut1");
  double const second = ellipsoid.cut("zcut2");
  bool const whole = first == 0 && second == 0;
  double const low = whole ? -z : std::max(first, -z);
  double const high = whole ? z : std::min(second, z);
  if (low >= high) ellipsoid.element.fail("nothing of it lies above zcut1 and below zcut2");
  return model::ellipsoid({x, y, z}, low, high);
}

model::Shape read_elcone(Dimensions const& elcone) {
  // These are slopes, and take no unit.
  double const x = elcone.number("dx");
  double const y = elcone.number("dy");
  if (std::min(x, y) < 1 / max_scale || std::max(x, y) > max_scale) {
    elcone.element.fail("the slopes dx and dy must be from {:g} to {:g}", 1 / max_scale, max_scale);
  }
  double const apex = elcone.positive("zmax");
  double const cut = std::min(elcone.cut("zcut"), apex);
  if (cut <= 0) elcone.element.fail("zcut must be above 0");
  return model::elliptical_cone({x, y}, apex, cut);
}

model::Shape read_paraboloid(Dimensions const& paraboloid) {
  double const low = paraboloid.size("rlo");
  double const high = paraboloid.size("rhi");
  if (high <= low) paraboloid.element.fail("rhi must be above rlo");
  return model::paraboloid(low, high, paraboloid.positive("dz"));
}

model::Shape read_hype(Dimensions const& hype) {
  auto const [inner, outer] = hype.shell_radii();
  double const inner_slope = hype.slope("inst");
  double const outer_slope = hype.slope("outst");
  return model::hyperbolic_tube(inner, outer, inner_slope, outer_slope, hype.positive("z") / 2);
}

}  // namespace shower::gdml
