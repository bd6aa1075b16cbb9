#pragma once

#include <span>
#include <vector>

namespace bench {

/// An estimate whose error follows Student's t.
struct Measured {
  double value = 0;
  double variance = 0;  ///< Of the value.
  double freedom = 0;   ///< Degrees of freedom of the variance; 0 where it is unknown.

  /// The one-sided p-value of the true value's being above `level`. Swap the sign for below.
  double p_above(double level = 0) const;

  /// Half the width of the two-sided 95% interval.
  double margin() const;

  Measured operator-() const { return {-value, variance, freedom}; }
};

/// Of independent estimates, with the Welch-Satterthwaite degrees of freedom.
Measured operator-(Measured const& left, Measured const& right);

/// Leaves out that share of the values at each end. The error is from the winsorised values (Yuen,
/// 1974).
Measured trimmed_mean(std::vector<double> values, double share);

double median(std::vector<double> values);

/// Pulls each variance toward the median of all, which counts for up to four degrees of freedom.
/// Few repeats give a poor variance, but the cases of a suite are noisy in much the same measure.
void share_variances(std::span<Measured* const> estimates);

/// Which of the tests reject, with a chance `alpha` of any false rejection (Holm, 1979).
std::vector<bool> holm(std::vector<double> const& p_values, double alpha);

}  // namespace bench
