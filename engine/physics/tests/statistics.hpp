#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <span>
#include <vector>

#include "core/random.hpp"
#include "core/units.hpp"

namespace shower {

/// As the formulas write it.
inline constexpr double m = electron_mass<>;

using Density = std::function<double(double)>;
using Sampler = std::function<double(Rng&)>;

/// The midpoint rule on a grid that crowds towards both ends, so that it resolves a peak at either.
double integral(Density const& density, double low, double high);

/// A chi-square test of seeded draws against a density on [low, high], which need not be
/// normalised.
testing::AssertionResult follows(Sampler const& sampler, Density const& density, double low,
                                 double high);

/// The same number of seeded draws for every test.
std::vector<double> draw(Sampler const& sampler);

/// Whether the mean of `of(value)` is within 4.5 standard errors, plus `slack`, of `expected`.
testing::AssertionResult has_mean(std::span<double const> values, Density const& of,
                                  double expected, double slack = 0);

inline testing::AssertionResult has_mean(Sampler const& sampler, double expected,
                                         double slack = 0) {
  return has_mean(draw(sampler), std::identity{}, expected, slack);
}

/// Calls `check` with a seeded generator, `count` times.
void repeat(int count, std::function<void(Rng&)> const& check);

inline double uniform(Rng& rng) { return uniform4<double>(rng).a; }

}  // namespace shower
