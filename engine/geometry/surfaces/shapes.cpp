#include "geometry/surfaces/shapes.hpp"

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "core/units.hpp"
#include "geometry/solids/outline.hpp"

namespace shower::surfaces {
namespace {

constexpr std::size_t max_corners = 1000;
/// Its square, and that again, are far from overflowing.
constexpr double max_scale = 1e30;
constexpr Vec3d z_axis{0, 0, 1};
constexpr Vec3d zero{0, 0, 0};

[[noreturn]] void refuse(model::Solid const& solid, std::string_view reason) {
  throw InputError(
      R"(this version does not support solid '{}' with navigator "surfaces": {}; use "solids")",
      solid.name, reason);
}

}  // namespace

/// Takes a part to the frame of the whole solid.
struct Frame {
  model::Transform points{};  ///< It may also scale.
  Matrix3<double> gradients{};
  double shrinkage = 1;  ///< No length shrinks by a greater factor.
  double growth = 1;     ///< Or grows.
  bool rigid = true;

  [[nodiscard]] Frame of(model::Operand const& operand) const {
    Vec3d const inverse{1 / operand.scale.x, 1 / operand.scale.y, 1 / operand.scale.z};
    Frame inner = *this;
    inner.points.translation = points.translation + points.rotation * operand.transform.translation;
    inner.points.rotation = points.rotation * (operand.transform.rotation * scaling(operand.scale));
    inner.gradients = gradients * (operand.transform.rotation * scaling(inverse));
    inner.shrinkage *= max_component(abs(inverse));
    inner.growth *= max_component(abs(operand.scale));
    inner.rigid &= abs(inverse) == Vec3d{1, 1, 1};
    return inner;
  }
};

/// One solid, where it stands within the whole.
class Translator::Part {
 public:
  Part(Translator& translator, std::size_t solid, Frame const& frame)
      : translator_(translator), solid_(solid), frame_(frame) {}

  [[nodiscard]] Logic logic() const {
    if (std::max(frame_.shrinkage, frame_.growth) > max_scale) {
      refuse(model(), fmt::format("it is scaled by more than {} in all", max_scale));
    }
    Logic logic = std::visit(*this, model().shape);
    logic.bounds = translator_.solids_.bounds(solid_).transformed(frame_.points);
    return logic;
  }

  Logic operator()(model::Box const& box) const {
    Logic logic;
    for (Vec3d const axis : {Vec3d{1, 0, 0}, Vec3d{0, 1, 0}, z_axis}) {
      double const half = dot(axis, box.half);
      logic &= slab(axis, -half, half);
    }
    return logic;
  }

  Logic operator()(model::Hexahedron const& hexahedron) const {
    Vec3d sum = zero;
    for (Vec3d const corner : hexahedron.corners) sum = sum + corner;
    Logic logic;
    // A face's corners agree in one bit of their index.
    for (auto const [bit, u, v] : {std::array{1, 2, 4}, {2, 4, 1}, {4, 1, 2}}) {
      for (int const base : {0, bit}) {
        auto const corner = [&](int step) { return hexahedron.corners[base + step]; };
        Vec3d const diagonal = corner(u + v) - corner(0);
        Vec3d normal = cross(diagonal, corner(v) - corner(u));
        if (norm(normal) <= 1e-14 * dot(diagonal, diagonal)) continue;
        Vec3d const centre = 0.25 * ((corner(0) + corner(u + v)) + (corner(u) + corner(v)));
        normal = unit(dot(normal, 8.0 * centre - sum) > 0 ? normal : -normal);
        logic &= plane(normal, dot(normal, centre));
      }
    }
    return logic;
  }

  Logic operator()(model::Cone const& cone) const {
    auto const within = [&](double low, double high) {
      Vec3d const normal = unit(Vec3d{2 * cone.half_z, 0, low - high});
      return turned({normal.x, normal.z}, normal.x * (low + high) / 2);
    };
    Logic logic = slab(z_axis, -cone.half_z, cone.half_z);
    logic &= within(cone.outer_low, cone.outer_high);
    if (cone.inner_low > 0 || cone.inner_high > 0)
      logic &= !within(cone.inner_low, cone.inner_high);
    logic &= sector(cone.wedge);
    return logic;
  }

  Logic operator()(model::Polycone const& polycone) const {
    Logic logic = profile(polycone.outline, [this](model::Corner normal, double offset) {
      return turned(normal, offset);
    });
    logic &= sector(polycone.wedge);
    return logic;
  }

  Logic operator()(model::Polyhedra const& polyhedra) const {
    double const step = polyhedra.span.width / polyhedra.sides;
    Logic logic = profile(polyhedra.outline, [&](model::Corner normal, double offset) {
      Logic pyramid;
      for (int side = 0; side < polyhedra.sides; ++side) {
        auto const azimuth = math::sincos(polyhedra.span.start + (side + 0.5) * step);
        pyramid &= plane({normal.r * azimuth.cos, normal.r * azimuth.sin, normal.z}, offset);
      }
      return pyramid;
    });
    if (polyhedra.span.width < 2 * pi<>) logic &= sector(polyhedra.span);
    return logic;
  }

  Logic operator()(model::Extrusion const& extrusion) const {
    std::vector<model::Corner> outline;
    for (model::Point2 const point : extrusion.outline) outline.push_back({point.x, point.y});
    outline = checked(outline);
    Logic outside;
    for (std::size_t i = 0; i + 1 < extrusion.sections.size(); ++i) {
      auto const& low = extrusion.sections[i];
      auto const& high = extrusion.sections[i + 1];
      Logic storey = slab(z_axis, low.z, high.z);
      storey &= polygon_logic(outline, [&](model::Corner normal, double offset) {
        auto const offset_at = [&](model::Extrusion::Section const& section) {
          return section.scale * offset + normal.r * section.offset.x + normal.z * section.offset.y;
        };
        double const lean = (offset_at(high) - offset_at(low)) / (high.z - low.z);
        return plane({normal.r, normal.z, -lean}, offset_at(low) - lean * low.z);
      });
      outside &= !std::move(storey);
    }
    return !std::move(outside);
  }

  Logic operator()(model::Sphere const& sphere) const {
    auto const north_of = [this](double theta) {
      auto const [sine, cosine] = math::sincos(theta);
      return either_way(
          {math::abs(cosine) < 1e-15 ? 0 : cosine, -sine}, 0,
          [this](model::Corner normal, double offset) { return turned(normal, offset); });
    };
    Logic logic = ball(sphere.outer);
    if (sphere.inner > 0) logic &= !ball(sphere.inner);
    if (sphere.theta_start) logic &= !north_of(*sphere.theta_start);
    if (sphere.theta_end) logic &= north_of(*sphere.theta_end);
    logic &= sector(sphere.wedge);
    return logic;
  }

  Logic operator()(model::QuadricSolid const& solid) const {
    Logic logic;
    for (model::Quadric const& surface : solid.surfaces) logic &= simplest(surface);
    logic &= sector(solid.wedge);
    return logic;
  }

  Logic operator()(model::Torus const& /*torus*/) const { refuse(model(), "it is a torus"); }
  Logic operator()(model::Mesh const& /*mesh*/) const { refuse(model(), "it is tessellated"); }

  Logic operator()(model::Boolean const& boolean) const {
    Logic first = operand(boolean.first);
    Logic second = operand(boolean.second);
    if (boolean.operation == model::Operation::unite) return std::move(first) | std::move(second);
    first &=
        boolean.operation == model::Operation::subtract ? !std::move(second) : std::move(second);
    return first;
  }

  Logic operator()(model::Compound const& compound) const {
    Logic outside;
    for (model::Operand const& part : compound.parts) outside &= !operand(part);
    return !std::move(outside);
  }

 private:
  [[nodiscard]] model::Solid const& model() const { return translator_.detector_.solids[solid_]; }

  [[nodiscard]] Logic operand(model::Operand const& operand) const {
    return Part(translator_, operand.solid, frame_.of(operand)).logic();
  }

  template<class Surface>
  [[nodiscard]] Logic below(Surface const& surface) const {
    if (++translator_.faces_ > max_faces) {
      refuse(model(), fmt::format("it takes the solids past {} faces in all", max_faces));
    }
    return {{translator_.table_.below(surface)}};
  }

  /// dot(normal, p) <= offset.
  [[nodiscard]] Logic plane(Vec3d normal, double offset) const {
    Vec3d const moved = frame_.gradients * normal;
    double const length = norm(moved);
    return below(Flat{{moved.x / length, moved.y / length, moved.z / length},
                      (offset + dot(moved, frame_.points.translation)) / length});
  }

  [[nodiscard]] Logic slab(Vec3d axis, double low, double high) const {
    Logic logic = plane(-axis, -low);
    logic &= plane(axis, high);
    return logic;
  }

  [[nodiscard]] Logic sector(std::optional<model::Wedge> const& wedge) const {
    if (!wedge) return {};
    auto const behind = [this](double angle) {
      auto const [sine, cosine] = math::sincos(angle);
      return plane({-sine, cosine, 0}, 0);
    };
    Logic begun = !behind(wedge->start);
    Logic unfinished = behind(wedge->start + wedge->width);
    if (wedge->width > pi<>) return std::move(begun) | std::move(unfinished);
    begun &= std::move(unfinished);
    return begun;
  }

  [[nodiscard]] Logic quadric(model::Quadric const& local) const {
    auto const [xx, yy, zz] = local.squares;
    double const xz = local.xz / 2;
    double const yz = local.yz / 2;
    Matrix3<double> const matrix{{xx, 0, xz}, {0, yy, yz}, {xz, yz, zz}};
    // Gershgorin's discs hold the eigenvalues.
    Vec3d const radii{math::abs(xz), math::abs(yz), math::abs(xz) + math::abs(yz)};
    auto const greatest = [&](Vec3d centres) {
      return math::square(frame_.shrinkage) * std::max(max_component(centres + radii), 0.0);
    };
    return below(General{frame_.points.translation,
                         frame_.gradients * matrix * frame_.gradients.transposed(),
                         frame_.gradients * (0.5 * local.linear), local.constant,
                         greatest(local.squares), greatest(-local.squares)});
  }

  [[nodiscard]] Logic ball(double radius) const {
    if (!frame_.rigid) return quadric({{1, 1, 1}, zero, -radius * radius});
    return below(Round{frame_.points.translation, zero, 1, 0, radius});
  }

  /// normal.r r + normal.z z <= offset about the z axis, for a unit normal whose r is positive.
  [[nodiscard]] Logic turned(model::Corner normal, double offset) const {
    auto const [r, z] = normal;
    if (frame_.rigid) {
      return below(
          Round{frame_.points.translation, unit(frame_.points.rotation * z_axis), r, z, offset});
    }
    Logic logic = quadric({{r * r, r * r, -z * z}, {0, 0, 2 * z * offset}, -offset * offset});
    // The plane through a cone's tip cuts off its other nappe.
    if (z != 0) logic &= plane({0, 0, z}, offset);
    return logic;
  }

  /// As a plane, a round cylinder or a sphere if it is one: their distances are exact.
  [[nodiscard]] Logic simplest(model::Quadric const& surface) const {
    auto const [xx, yy, zz] = surface.squares;
    if (surface.xz != 0 || surface.yz != 0) return quadric(surface);
    if (surface.squares == zero) return plane(surface.linear, -surface.constant);
    if (surface.linear != zero || xx != yy || (zz != 0 && zz != xx) || xx * surface.constant >= 0) {
      return quadric(surface);
    }
    double const radius = math::sqrt(-surface.constant / xx);
    Logic within = zz == 0 ? turned({1, 0}, radius) : ball(radius);
    return xx > 0 ? std::move(within) : !std::move(within);
  }

  /// A half plane of (r, z) about the z axis, given `convex` for those whose normal leads outwards.
  [[nodiscard]] Logic either_way(model::Corner normal, double offset,
                                 HalfPlane const& convex) const {
    if (normal.r == 0) return plane({0, 0, normal.z}, offset);
    if (normal.r > 0) return convex(normal, offset);
    bool const on_axis = normal.z == 0 && offset >= 0;
    return on_axis ? Logic{} : !convex({-normal.r, -normal.z}, -offset);
  }

  [[nodiscard]] Logic profile(std::vector<model::Corner> const& outline,
                              HalfPlane const& convex) const {
    return polygon_logic(checked(outline), [&](model::Corner normal, double offset) {
      return either_way(normal, offset, convex);
    });
  }

  [[nodiscard]] std::vector<model::Corner> checked(
      std::vector<model::Corner> const& outline) const {
    std::vector<model::Corner> corners = anticlockwise(outline);
    if (corners.size() > max_corners) {
      refuse(model(), fmt::format("its outline has more than {} corners", max_corners));
    }
    return corners;
  }

  Translator& translator_;
  std::size_t solid_;
  Frame frame_;
};

Logic Translator::translate(std::size_t solid) { return Part(*this, solid, {}).logic(); }

}  // namespace shower::surfaces
