#pragma once

#include <vector>

namespace shower {

struct Material;

/// Bethe's logarithm, ln(E / I), is the mean of ln(E / W) over the electrons' oscillators. One that
/// a slow lepton cannot excite should add nothing to it, but takes some away: an eighth of the
/// stopping power in lead at 5 keV. Each W is its shell's binding energy times one factor, which
/// makes their mean I (Sternheimer, 1952).
class InnerShells {
 public:
  /// No correction.
  InnerShells() = default;
  explicit InnerShells(Material const& material);

  /// What is to be given back to that logarithm.
  [[nodiscard]] double correction(double logarithm) const;

 private:
  struct Oscillator {
    double level;  ///< ln(W / I).
    double share;  ///< Of the electrons.
  };
  std::vector<Oscillator> oscillators_;  ///< The highest first.
};

}  // namespace shower
