#pragma once

#include <G4AffineTransform.hh>
#include <G4Transform3D.hh>

#include "geant4/offload/convert.hpp"
#include "geometry/model.hpp"

/// Geant4's transformations are read by what they do to vectors, since the matrices that its
/// classes give out are some the inverses of others.
namespace shower::g4 {

inline model::Transform transform_of(G4AffineTransform const& move) {
  auto const image = [&](double x, double y, double z) {
    return from_geant4(move.TransformAxis({x, y, z}));
  };
  return {Matrix3<double>{image(1, 0, 0), image(0, 1, 0), image(0, 0, 1)}.transposed(),
          from_geant4(move.NetTranslation(), CLHEP::cm)};
}

inline model::Transform transform_of(G4Transform3D const& move) {
  return {{{move.xx(), move.xy(), move.xz()},
           {move.yx(), move.yy(), move.yz()},
           {move.zx(), move.zy(), move.zz()}},
          from_geant4(move.getTranslation(), CLHEP::cm)};
}

/// `inner`, and then `outer`.
inline model::Transform operator*(model::Transform const& outer, model::Transform const& inner) {
  return {outer.rotation * inner.rotation, outer.rotation * inner.translation + outer.translation};
}

inline model::Transform inverse(model::Transform const& transform) {
  return {transform.rotation.transposed(),
          -transform.rotation.transposed_times(transform.translation)};
}

inline bool is_identity(model::Transform const& transform) {
  return transform.rotation == Matrix3<double>{} && transform.translation == Vec3d{0, 0, 0};
}

/// Makes rotations exact. Programs type their matrices with few digits, and the engine, which keeps
/// a track in its volume's frame, would carry that error along.
class Rectifier {
 public:
  /// Throws `InputError` if the matrix stretches or shears.
  model::Transform operator()(model::Transform transform, std::string const& name);

  /// The largest error that a matrix had.
  [[nodiscard]] double skew() const { return skew_; }

 private:
  double skew_ = 0;
};

}  // namespace shower::g4
