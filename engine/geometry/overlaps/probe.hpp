#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/random.hpp"
#include "geometry/solids/solids.hpp"
#include "geometry/tree/bounds.hpp"

namespace shower {

inline Vec3d transformed(model::Transform const& transform, Vec3d point) {
  return transform.rotation * point + transform.translation;
}

/// A solid, and a place in which it should not be: the inside or the outside of another.
struct Trespass {
  Solid solid;
  Solid other;
  model::Transform to_other;  ///< From the first solid's frame, in which points are given.
  bool outside = false;
};

/// A point of both, with the sum of its distances from their surfaces. The balls of those radii
/// must part, so the sum is a lower bound on the move that would end the trespass.
struct Witness {
  double depth = 0;  ///< 0 for none.
  Vec3d point{};
};

/// Looks for witnesses at random.
class OverlapProbe {
 public:
  OverlapProbe(SolidsView const& solids, double tolerance, std::uint64_t seed);

  /// Points just inside a solid's corners, edges and rims, where shallow overlaps begin.
  std::vector<Vec3d> find_corners(Solid const& solid, Bounds const& bounds);

  /// The deepest witness that is found among `corners` and along lines through `region`.
  Witness search(Trespass const& trespass, std::span<Vec3d const> corners, Bounds const& region,
                 std::uint32_t rays);

  /// How often a solid has been asked for a distance, which measures the effort.
  [[nodiscard]] std::uint64_t questions() const { return questions_; }

 private:
  struct Chord {
    Ray ray;
    double length;
  };

  Uniform4<double> draw();
  Vec3d random_direction();
  Chord random_chord(Bounds const& region);
  Hit slide(Solid const& solid, Ray& ray);
  bool try_point(Trespass const& trespass, Vec3d point, Witness& best);
  void try_chord(Trespass const& trespass, Chord chord, Witness& best);
  void deepen(Trespass const& trespass, double size, Witness& best);

  SolidsView solids_;
  /// A witness is this far from both surfaces, so that faces which touch, and the skins that
  /// booleans leave between flush faces, give none.
  double margin_;
  std::uint64_t seed_;
  std::uint64_t stream_ = 0;
  std::uint64_t questions_ = 0;
};

}  // namespace shower
