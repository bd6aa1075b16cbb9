#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "geometry/overlaps/probe.hpp"
#include "geometry/solids/solid_store.hpp"

namespace shower {

/// A daughter, and a sibling or else the outside of its mother, that their boxes do not keep apart.
struct Suspect {
  std::uint32_t mother = 0;
  std::uint32_t daughter = 0;
  std::optional<std::uint32_t> sibling;
};

/// Finds the suspects of a detector, and where to look for each one's overlap.
class Suspects {
 public:
  Suspects(model::Detector const& detector, double tolerance);

  /// Visits those among a mother's first `count` daughters, until `visit` returns false. A pair
  /// comes once in each order. Each pair of boxes that is compared counts in `comparisons`, and the
  /// search ends at `most`.
  void for_each(std::uint32_t mother, std::size_t count, std::uint64_t most,
                std::function<bool(Suspect const&)> const& visit);
  [[nodiscard]] std::uint64_t comparisons() const { return comparisons_; }

  [[nodiscard]] model::Placement const& placement(Suspect const& suspect) const {
    return detector_.volumes[suspect.mother].daughters[suspect.daughter];
  }
  /// The sibling's volume, or the mother.
  [[nodiscard]] std::size_t other_volume(Suspect const& suspect) const;
  [[nodiscard]] Trespass trespass(Suspect const& suspect) const;
  /// In the daughter's frame.
  [[nodiscard]] Bounds region(Suspect const& suspect) const;

  [[nodiscard]] Bounds const& bounds_of(std::size_t volume) const {
    return store_.bounds(detector_.volumes[volume].solid);
  }
  [[nodiscard]] SolidStore const& store() const { return store_; }
  [[nodiscard]] SolidsView const& solids() const { return solids_; }

 private:
  [[nodiscard]] bool may_poke_out(Suspect const& suspect) const;

  model::Detector const& detector_;
  double tolerance_;
  SolidStore store_;
  SolidsView solids_;
  std::uint64_t comparisons_ = 0;
};

inline double thickness(Bounds const& bounds) { return -max_component(-bounds.size()); }

/// The same pair, seen from the sibling.
inline Suspect reversed(Suspect const& suspect) {
  return {suspect.mother, suspect.sibling.value(), suspect.daughter};
}

}  // namespace shower
