#pragma once

#include <functional>

#include "geometry/dissection/formula.hpp"
#include "geometry/geometry.hpp"

/// Cuts a box into convex pieces, each of which lies in one volume. The cuts follow the geometry's
/// own faces, so nothing is too thin or too small to be found. Flat faces give exact pieces. Along
/// a curved one the pieces shrink until its tangent plane can stand for it.
namespace shower::dissection {

/// Serves one thread.
class Dissector {
 public:
  /// Returns whether to go on.
  using Visit = std::function<bool(Piece const&, Filling const&)>;

  /// Boxes are in the frame of the volume `root`, and nothing lies outside that.
  Dissector(model::Detector const& detector, Geometry const& geometry, std::uint32_t root)
      : detector_(detector), geometry_(geometry), root_(root), formula_{view_.solids} {}

  /// Finds what lies in a box. Returns false if that takes more terms than given.
  bool look_into(Bounds const& box, std::size_t most_terms);

  /// What fills the box, or null if it may not be uniform.
  [[nodiscard]] Filling const* filling() const { return formula_.filling(0); }

  /// Visits the box's pieces. A curved face strays from its planes by at most `coarseness` times
  /// its depth in the box. Returns the most that one does, or none if `work_left`, which counts
  /// terms, runs out.
  std::optional<double> dissect(double coarseness, std::int64_t& work_left, Visit const& visit);

 private:
  Truth add_volume(std::uint32_t volume, Frame const& frame, Piece const& whole);
  void divide(std::size_t term, Piece const& piece, std::optional<Cut> const& cut, int depth);
  void split(std::size_t term, Piece const& piece, Cut const& cut, int depth);
  void follow_curves(std::size_t term, Piece const& piece, int depth);
  [[nodiscard]] std::optional<Plane> flat_cut(std::size_t term, Piece const& piece) const;
  [[nodiscard]] double coarseness_of(Survey const& face) const;

  model::Detector const& detector_;
  Geometry const& geometry_;
  GeometryView view_ = geometry_.view();
  std::uint32_t root_;
  Formula formula_;
  Bounds box_;
  std::size_t most_terms_ = 0;
  std::int64_t work_left_ = 0;
  double allowed_ = 0;
  double coarsest_ = 0;
  Visit const* visit_ = nullptr;
};

}  // namespace shower::dissection
