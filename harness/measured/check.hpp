#pragma once

#include <cmath>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "support/lists.hpp"

namespace bench::measured {

class Sampler;

struct Point {
  double x;
  double y;
  double error = 0;
};

struct Curve {
  std::string name;  ///< Empty where its source has only one.
  std::vector<Point> points{};
};

enum class Verdict { agrees, undecided, misses, failed, skipped };

/// A deviation that is held to a limit. All are in percent.
struct Figure {
  std::string name;
  double value;
  double error;  ///< Its standard error, or a bound on that.
  double limit;

  /// It is undecided where chance alone may have taken it past the limit.
  Verdict verdict() const {
    double const excess = std::abs(value) - limit;
    return excess <= 0           ? Verdict::agrees
           : excess <= 3 * error ? Verdict::undecided
                                 : Verdict::misses;
  }

  /// Whether its error is too large to vouch for the limit.
  bool is_imprecise() const { return 2 * error > limit; }
};

/// What one program gives.
struct Outcome {
  std::vector<Curve> curves{};
  std::vector<Figure> figures{};
};

/// A comparison with data, or with what must hold, and what became of it.
struct Check {
  std::string name;
  std::string description{};
  std::string credit{};
  std::string x_label{};
  std::string y_label{};
  bool is_logarithmic = false;  ///< In x.
  Words categories{};           ///< If there are any, x is an index into them.
  std::string reference_kind = "Measured";
  std::vector<Curve> reference{};
  std::function<Outcome(Sampler const&)> perform{};

  std::optional<Outcome> engine{};
  std::optional<Outcome> geant4{};  ///< The data's own, until Geant4 is run.
  std::optional<std::string> message{};
  bool has_failed = false;

  Verdict verdict() const {
    if (has_failed || !engine) return has_failed ? Verdict::failed : Verdict::skipped;
    return std::ranges::max(list_of(engine->figures, &Figure::verdict));
  }
};

/// The next two take curves with the same points, and give percentages of `peak`.
/// The error is the RMS of the curve's own, which bounds it however those are correlated.
Figure rms_deviation(std::string name, Curve const& curve, Curve const& data, double peak,
                     double limit);
Figure largest_difference(std::string name, Curve const& one, Curve const& other, double peak,
                          double limit);

double peak_of(Curve const& curve);

/// Linear, and level beyond the ends. The curve's x must rise.
Point interpolate(Curve const& curve, double x);

}  // namespace bench::measured
