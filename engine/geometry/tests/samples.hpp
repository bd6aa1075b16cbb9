#pragma once

#include <cstdint>
#include <ostream>
#include <string>
#include <vector>

#include "geometry/model.hpp"
#include "geometry/navigation/navigator_choice.hpp"

/// Solids, detectors and random numbers for the tests.
namespace shower {

inline std::ostream& operator<<(std::ostream& stream, Vec3d v) {
  return stream << '(' << v.x << ", " << v.y << ", " << v.z << ')';
}

/// The same numbers in every run.
class Dice {
 public:
  double uniform(double low, double high);
  /// In the cube from -reach to reach.
  Vec3d point(double reach);
  /// The same, with whole coordinates.
  Vec3d lattice_point(double reach);
  Vec3d direction();
  /// Along an axis or a short diagonal of the lattice.
  Vec3d lattice_direction();
  Matrix3<double> rotation();

 private:
  std::uint64_t stream_ = 0;
};

model::Transform shifted(Vec3d translation);
std::size_t add_solid(model::Detector& detector, model::Shape shape);
std::size_t add_volume(model::Detector& detector, model::Shape shape,
                       std::vector<model::Placement> daughters = {});

bool has_torus_or_mesh(model::Detector const& detector);

/// A detector of one volume, whose solid is the last in the list.
struct SampleSolid {
  std::string name;
  model::Detector detector;
  Navigator navigator = Navigator::solids;  ///< The one to test.

  friend std::ostream& operator<<(std::ostream& stream, SampleSolid const& sample) {
    return stream << sample.name;
  }
};

/// Every kind of solid, with its degenerate forms. Each lies within `sample_reach` of the origin,
/// and most of its corners are on the lattice.
std::vector<SampleSolid> sample_solids();
/// Those with no torus and no mesh in them, for the `surfaces` navigator.
std::vector<SampleSolid> sample_regions();
inline constexpr double sample_reach = 10;

}  // namespace shower
