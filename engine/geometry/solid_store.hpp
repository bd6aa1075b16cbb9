#pragma once

#include <vector>

#include "geometry/bounds.hpp"
#include "geometry/model.hpp"
#include "geometry/solids.hpp"

namespace shower {

/// Turns a detector's solids into the navigator's form, and owns the arrays behind `SolidsView`.
class SolidStore {
 public:
  explicit SolidStore(model::Detector const& detector);

  /// The solid of a volume, by its index in the detector.
  [[nodiscard]] Solid const& solid(std::size_t index) const { return solids_[index]; }
  [[nodiscard]] Bounds const& bounds(std::size_t index) const { return bounds_[index]; }
  [[nodiscard]] bool is_convex(Solid const& solid) const;

  /// `place(vector)` gives the address at which transport will read that array.
  template<class Place>
  [[nodiscard]] SolidsView view(Place&& place) const {
    return {place(polytopes_),
            place(cones_),
            place(polycones_),
            place(edges_),
            place(booleans_),
            place(boolean_steps_),
            push_,
            Repertoire::all_solids};
  }

 private:
  /// How large a solid's boolean program is.
  struct Complexity {
    std::uint32_t primitives = 1;
    int stack = 1;
  };

  void add(model::Box const& box);
  void add(model::Hexahedron const& hexahedron);
  void add(model::Cone const& cone);
  void add(model::Polycone const& polycone);
  void add(model::Boolean const& boolean);
  void compile(std::vector<model::Solid> const& models, std::size_t index);

  std::vector<Solid> solids_;
  std::vector<Bounds> bounds_;
  std::vector<Complexity> complexity_;

  std::vector<Polytope> polytopes_;
  std::vector<Cone> cones_;
  std::vector<Polycone> polycones_;
  std::vector<Edge> edges_;
  std::vector<Range> booleans_;
  std::vector<BooleanStep> boolean_steps_;
  double push_ = 0;
};

}  // namespace shower
