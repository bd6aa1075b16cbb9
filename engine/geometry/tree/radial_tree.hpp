#pragma once

#include <optional>
#include <span>
#include <vector>

#include "geometry/navigation/probes.hpp"
#include "geometry/solids/solid_store.hpp"
#include "geometry/tree/bvh_builder.hpp"
#include "geometry/tree/bvh_grid.hpp"

namespace shower {

/// A volume's daughters, with their boxes in a `RadialFrame`.
struct RadialItems {
  RadialFrame frame;
  std::vector<BvhItem> items;
};

/// Finds the volumes whose daughters are told apart best by their radius.
class RadialSorter {
 public:
  /// The least and the greatest radius in a solid.
  struct Ring {
    double inner;
    double outer;
  };

  /// `probes` are by volume.
  RadialSorter(model::Detector const& detector, SolidStore const& solids,
               std::span<Probes const> probes);

  /// None, unless the `plain` boxes of the daughters overlap much more.
  [[nodiscard]] std::optional<RadialItems> sort(model::Volume const& mother,
                                                std::span<BvhItem const> plain) const;

 private:
  [[nodiscard]] Ring own_ring(std::size_t solid, int roundness) const;
  [[nodiscard]] Ring placed_ring(model::Operand const& placed, int roundness) const;

  model::Detector const& detector_;
  SolidStore const& solids_;
  std::span<Probes const> probes_;
  std::array<std::vector<Ring>, 2> rings_;  ///< By roundness and solid, in the solid's own frame.
};

}  // namespace shower
