#pragma once

#include <vector>

#include "transport/results/scores.hpp"
#include "transport/source/intake.hpp"

namespace shower {

/// Finds the standard errors of a run's means from the spread between its groups.
class StandardErrors {
 public:
  explicit StandardErrors(Intake const& intake);

  /// `total` is the sum of `sums`, taken exactly.
  [[nodiscard]] Estimate estimate(ByGroup<double> const& sums, double total) const;

  /// The degrees of freedom of each `sem`, and of each `seed_sem`. With 0 there is none.
  [[nodiscard]] int freedom() const { return freedom_; }
  [[nodiscard]] int seed_freedom() const { return seed_freedom_; }

 private:
  void fit_kinds();
  void count_classes();

  // Variances of the total. `excess` is each group's sum less its size times the mean.
  [[nodiscard]] double gun_variance(ByGroup<double> excess) const;
  [[nodiscard]] double sample_variance(ByGroup<double> const& excess) const;
  [[nodiscard]] double seed_variance(ByGroup<double> const& excess) const;

  Intake const& intake_;
  double size_;
  std::size_t classes_ = 0;  ///< 0 for a gun.
  int freedom_ = 0;
  int seed_freedom_ = 0;
  /// Orthonormal. They span what the kinds of particle explain of a sum over the root of its size.
  std::vector<ByGroup<double>> basis_;
  ByGroup<double> leverage_{};
};

}  // namespace shower
