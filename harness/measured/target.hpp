#pragma once

#include "measured/check.hpp"
#include "measured/sampler.hpp"

namespace bench::measured {

struct Layer {
  Matter matter;
  double thickness;
};

/// A pencil beam in a vacuum, on wide layers that start at z = 0.
struct Target {
  std::string particle;
  double energy;
  double angle;  ///< From the normal, in degrees.
  std::vector<Layer> layers{};

  double thickness() const { return sum_of(layers, &Layer::thickness); }
  double width() const { return 100 * thickness(); }

  /// In g/cm^2.
  double depth_at(double z) const;

  /// The input's `primaries`.
  Json gun() const;

  /// Adds the layers, cut at each of `planes`, which rise. Gives `ends` the far face of each piece.
  std::vector<Placed> add_to(Scene& scene, std::vector<double> const& planes,
                             std::vector<double>& ends) const;
};

/// From the `particle`, `angle` and `layers` of an entry of the index. A last layer without a
/// thickness reaches to `depth`, in g/cm^2; with 0 for that, each needs one.
Target read_target(JsonNode const& entry, double energy, double depth);

/// How a dose is told apart in depth.
struct Slicing {
  int count;
  bool is_mesh;  ///< Or else the target is cut into so many layers.

  std::string name() const;
};

/// A histogram in g/cm^2, of MeV cm^2/g for each primary.
struct DepthDose {
  std::vector<double> edges;
  std::vector<Score> doses;

  /// Over the part of a window that lies within the target. The errors of its cells are added as if
  /// they were fully correlated.
  Point average(double depth, double width) const;
};

DepthDose depth_dose(Sampler const& sampler, Target const& target, Slicing slicing,
                     double range_cut, std::int64_t primaries);

}  // namespace bench::measured
