#include "geometry/dissection/solid_terms.hpp"

#include <algorithm>
#include <span>

namespace shower::dissection {
namespace {

template<class T>
std::span<T const> items_of(T const* list, Range range) {
  return {list + range.first, range.count};
}

/// Writes one primitive, as the navigator's signed distance defines it.
class PrimitiveWriter {
 public:
  PrimitiveWriter(Formula& formula, Frame const& frame, Bounds const& local_box)
      : formula_(formula), solids_(formula.solids), frame_(frame), box_(local_box) {}

  /// Appends the terms that must all hold.
  void add(Solid const& solid) {
    switch (solid.kind) {
      case SolidKind::box:
        return add_box(solid.half);
      case SolidKind::polytope:
        return for_each_face(
            solids_.polytopes[solid.index], solids_.planes,
            [&](Plane const& plane, int) { add_plane(plane.normal, plane.offset); });
      case SolidKind::cone:
        return add(solids_.cones[solid.index]);
      case SolidKind::polycone:
        return add(solids_.polycones[solid.index]);
      case SolidKind::polyhedra:
        return add(solids_.polyhedra[solid.index]);
      case SolidKind::extrusion:
        return add(solids_.extrusions[solid.index]);
      case SolidKind::sphere:
        return add(solids_.spheres[solid.index]);
      case SolidKind::torus:
        return add(solids_.tori[solid.index]);
      case SolidKind::quadrics:
        return add(solids_.quadric_solids[solid.index]);
      case SolidKind::mesh:
        return add_mesh(solid.index);
      case SolidKind::boolean:
      case SolidKind::region:
        EXPECT(false);
    }
  }

 private:
  void group(Term::Kind kind, auto const& add_parts, bool negated = false) {
    std::size_t const term = formula_.open(kind, negated);
    add_parts();
    formula_.close(term);
  }

  void add_plane(Vec3d normal, double offset) {
    formula_.open(Term::Kind::plane, false, formula_.planes.size());
    formula_.planes.push_back(frame_.plane_out(normal, offset));
  }

  void add_curved(auto const& shape, bool negated = false) {
    formula_.open(Term::Kind::curved, negated, formula_.curved.size());
    formula_.curved.push_back({shape, frame_});
  }

  void add_slab(Vec3d axis, double low, double high) {
    add_plane(-axis, -low);
    add_plane(axis, high);
  }

  void add_box(Vec3d half) {
    for (Vec3d const axis : {Vec3d{1, 0, 0}, Vec3d{0, 1, 0}, Vec3d{0, 0, 1}})
      add_slab(axis, -dot(axis, half), dot(axis, half));
  }

  void add(Wedge const& wedge) {
    if (wedge.kind == Wedge::Kind::full_turn) return;
    group(wedge.kind == Wedge::Kind::convex ? Term::Kind::all : Term::Kind::any, [&] {
      for (Vec3d const normal : wedge.normals) add_plane(normal, 0);
    });
  }

  void add(Cone const& cone) {
    add_slab({0, 0, 1}, -cone.half_z, cone.half_z);
    add(cone.wedge);
    add_curved(cone.outer);
    if (cone.hollow) add_curved(cone.inner, true);
  }

  /// A point is in a polygon if an odd number of edges lie at a greater r, at its z.
  /// `add_within(mid, slope)` appends the terms for r < mid + slope z.
  void add_outline(Range edges, auto const& add_within) {
    group(Term::Kind::odd, [&] {
      for (Edge const& edge : items_of(solids_.edges, edges)) {
        auto const [low, high] = std::minmax(edge.z, edge.end_z);
        if (low == high || low > box_.high.z || high < box_.low.z) continue;
        group(Term::Kind::all, [&, low = low, high = high] {
          add_slab({0, 0, 1}, low, high);
          double const slope = edge.tangent_r / edge.tangent_z;
          add_within(edge.r - slope * edge.z, slope);
        });
      }
    });
  }

  void add(Polycone const& polycone) {
    add(polycone.wedge);
    add_outline(polycone.edges, [&](double mid, double slope) {
      add_curved(ConeSurface{mid, slope, 1 / math::sqrt(1 + slope * slope)});
    });
  }

  void add(Polyhedra const& polyhedra) {
    add(polyhedra.wedge);
    add_outline(polyhedra.edges, [&](double mid, double slope) {
      for (auto const [sine, cosine] : items_of(solids_.sides, polyhedra.sides))
        add_plane({cosine, sine, -slope}, mid);
    });
  }

  /// Its polygon is tested as an outline is, with x for r and y for z.
  void add(Storey const& storey, Range edges) {
    add_slab({0, 0, 1}, storey.z, storey.end_z);
    Vec3d const placing = along(storey.placing, -storey.z, storey.rate);
    // The side of the line a x + b y = c of the polygon, as that is scaled and shifted.
    auto const add_side = [&](double a, double b, double c) {
      add_plane({a, b, -dot({a, b, c}, storey.rate)}, dot({a, b, c}, placing));
    };
    group(Term::Kind::odd, [&] {
      for (Edge const& edge : items_of(solids_.edges, edges)) {
        if (edge.z == edge.end_z) continue;
        group(Term::Kind::all, [&] {
          add_side(0, -1, -math::min(edge.z, edge.end_z));
          add_side(0, 1, math::max(edge.z, edge.end_z));
          double const slope = edge.tangent_r / edge.tangent_z;
          add_side(1, -slope, edge.r - slope * edge.z);
        });
      }
    });
  }

  void add(Extrusion const& extrusion) {
    group(Term::Kind::any, [&] {
      for (Storey const& storey : items_of(solids_.storeys, extrusion.storeys)) {
        if (storey.z > box_.high.z || storey.end_z < box_.low.z) continue;
        group(Term::Kind::all, [&] { add(storey, extrusion.edges); });
      }
    });
  }

  void add(Sphere const& sphere) {
    add(sphere.wedge);
    add_curved(Ball{sphere.outer});
    if (sphere.inner > 0) add_curved(Ball{sphere.inner}, true);
    for (int face = cone_face::low; face <= cone_face::high; ++face) {
      double const sine = sphere.cuts[face].sin;
      double const cosine = sphere.cuts[face].cos;
      if (sine == 0) continue;
      // The cut is a cone about the nearer pole.
      bool const north = cosine >= 0;
      auto const add_cap = [&] {
        if (math::abs(cosine) < 1e-9) return add_plane({0, 0, north ? -1.0 : 1.0}, 0);
        add_curved(ConeSurface{0, sine / cosine, math::abs(cosine)});
      };
      group(Term::Kind::all, add_cap, north != (face == cone_face::low));
    }
  }

  void add(Torus const& torus) {
    add(torus.wedge);
    add_slab({0, 0, 1}, -2 * torus.outer, 2 * torus.outer);
    add_curved(Ring{torus.swept, torus.outer});
    if (torus.inner > 0) add_curved(Ring{torus.swept, torus.inner}, true);
  }

  void add(QuadricSolid const& solid) {
    add(solid.wedge);
    for (Quadric const& quadric : items_of(solids_.quadrics, solid.surfaces)) {
      if (quadric.least_curvature == 0 && quadric.most_curvature == 0) {
        add_plane(2.0 * quadric.linear, -quadric.constant);
      } else {
        add_curved(quadric);
      }
    }
  }

  void add_mesh(std::uint32_t root) {
    std::size_t const term = formula_.open(Term::Kind::mesh, false, formula_.meshes.size());
    formula_.meshes.push_back({root, frame_});
    auto const& [x, y, z] = frame_.matrix;
    Matrix3<double> const adjugate{cross(y, z), cross(z, x), cross(x, y)};
    double const shrink = 1 / frame_.matrix.determinant();
    auto const add_facet = [&](std::uint32_t index) {
      Triangle const& triangle = solids_.triangles[index];
      Facet facet{{}, frame_.plane_out(triangle.normal, dot(triangle.normal, triangle.corners[0]))};
      for (int i = 0; i < 3; ++i)
        facet.corners[i] = shrink * adjugate.transposed_times(triangle.corners[i] - frame_.shift);
      // The corners run anticlockwise about the normal, in a mirror too.
      if (shrink < 0) facet.plane = flipped(facet.plane);
      formula_.open(Term::Kind::facet, false, formula_.facets.size());
      formula_.facets.push_back(facet);
      return 0.0;
    };
    search_bvh(solids_.mesh_nodes, solids_.mesh_nodes[root].link, BoxBound{box_}, 0, add_facet);
    formula_.close(term);
  }

  Formula& formula_;
  SolidsView const& solids_;
  Frame const& frame_;
  Bounds const& box_;
};

}  // namespace

void add_solid(model::Detector const& detector, Geometry const& geometry, std::size_t solid,
               Frame const& frame, Bounds const& box, Formula& formula) {
  Bounds const local_box = frame(box);
  if (!BoxBound{local_box}.meets(geometry.bounds(solid))) {
    formula.open(Term::Kind::any);
    return;
  }
  if (geometry.solids().solid(solid).kind != SolidKind::boolean) {
    std::size_t const term = formula.open(Term::Kind::all);
    PrimitiveWriter(formula, frame, local_box).add(geometry.solids().solid(solid));
    return formula.close(term);
  }
  model::Shape const& shape = detector.solids[solid].shape;
  auto const* const boolean = std::get_if<model::Boolean>(&shape);
  auto const operation = boolean != nullptr ? boolean->operation : model::Operation::unite;
  std::size_t const term =
      formula.open(operation == model::Operation::unite ? Term::Kind::any : Term::Kind::all);
  std::size_t last = 0;
  model::for_each_operand(shape, [&](model::Operand const& part) {
    last = formula.terms.size();
    add_solid(detector, geometry, part.solid, frame.into(part.transform, part.scale), box, formula);
  });
  formula.terms[last].negated = operation == model::Operation::subtract;
  formula.close(term);
}

}  // namespace shower::dissection
