#pragma once

#include <optional>
#include <vector>

#include "geometry/model.hpp"
#include "geometry/solids/convex_body.hpp"
#include "geometry/solids/solids.hpp"
#include "geometry/tree/bounds.hpp"

namespace shower {

/// Turns a detector's solids into the navigator's form, and owns the arrays behind `SolidsView`.
class SolidStore {
 public:
  explicit SolidStore(model::Detector const& detector);

  /// The solid of a volume, by its index in the detector.
  [[nodiscard]] Solid const& solid(std::size_t index) const { return solids_[index]; }
  [[nodiscard]] Bounds const& bounds(std::size_t index) const { return bounds_[index]; }
  [[nodiscard]] bool is_convex(Solid const& solid) const;
  [[nodiscard]] double push() const { return push_; }

  /// `place(vector)` gives the address at which transport will read that array.
  template<class Place>
  [[nodiscard]] SolidsView view(Place&& place) const {
    return {place(polytopes_),      place(cones_),
            place(polycones_),      place(polyhedra_),
            place(extrusions_),     place(edges_),
            place(sides_),          place(storeys_),
            place(spheres_),        place(tori_),
            place(quadric_solids_), place(quadrics_),
            place(mesh_nodes_),     place(triangles_),
            place(booleans_),       place(boolean_steps_),
            place(operands_),       push_,
            Repertoire::all_solids, {},
            place(planes_)};
  }

 private:
  /// None unless the shape is convex, with flat faces, and not stored as such anyway.
  [[nodiscard]] std::optional<ConvexBody> convex_form(model::Shape const& shape) const;
  [[nodiscard]] std::optional<ConvexBody> convex_form(model::Operand const& operand) const;
  void add_polytope(std::vector<Plane> const& planes, Bounds const& bounds);
  void add(model::Box const& box);
  void add(model::Hexahedron const& hexahedron);
  void add(model::Cone const& cone);
  void add(model::Polycone const& polycone);
  void add(model::Polyhedra const& polyhedra);
  void add(model::Extrusion const& extrusion);
  void add(model::Sphere const& sphere);
  void add(model::Torus const& torus);
  void add(model::QuadricSolid const& solid);
  void add(model::Mesh const& mesh);
  void add(model::Boolean const& boolean);
  void add(model::Compound const& compound);
  [[nodiscard]] Bounds bounds_of(model::Operand const& operand) const;

  std::vector<Solid> solids_;
  std::vector<Bounds> bounds_;

  std::vector<Polytope> polytopes_;
  std::vector<Plane> planes_;
  std::vector<Cone> cones_;
  std::vector<Polycone> polycones_;
  std::vector<Polyhedra> polyhedra_;
  std::vector<Extrusion> extrusions_;
  std::vector<Edge> edges_;
  std::vector<math::SinCos<double>> sides_;
  std::vector<Storey> storeys_;
  std::vector<Sphere> spheres_;
  std::vector<Torus> tori_;
  std::vector<QuadricSolid> quadric_solids_;
  std::vector<Quadric> quadrics_;
  std::vector<BvhNode> mesh_nodes_;
  std::vector<Triangle> triangles_;
  std::vector<Range> booleans_;
  std::vector<BooleanStep> boolean_steps_;
  std::vector<Operand> operands_;
  double push_ = 0;
};

}  // namespace shower
