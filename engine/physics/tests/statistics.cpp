#include "physics/tests/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace shower {
namespace {

constexpr int sample_size = 200000;
constexpr double most_deviations = 4.5;

struct Point {
  double x;
  double cumulative;
};

std::vector<Point> accumulate(Density const& density, double low, double high) {
  std::vector<Point> points{{low, 0}};
  for (int i = -18000; i <= 12000; ++i) {
    double const x = low + (high - low) / (1 + std::exp(-0.002 * i));
    auto const [last, sum] = points.back();
    if (x > last) points.push_back({x, sum + density((last + x) / 2) * (x - last)});
  }
  return points;
}

/// The ends of bins that hold 2.5% each, and ever less towards the tails.
std::vector<Point> make_bins(std::vector<Point> const& points) {
  std::vector<Point> ends;
  double reached = 0;
  for (auto const [x, cumulative] : points) {
    double const share = cumulative / points.back().cumulative;
    double const wanted = std::clamp(std::min(reached, (1 - reached) / 2), 3e-4, 0.025);
    if (share >= reached + wanted && share < 1 - 3e-4) ends.push_back({x, reached = share});
  }
  ends.push_back({math::infinity<double>, 1});
  return ends;
}

}  // namespace

double integral(Density const& density, double low, double high) {
  return accumulate(density, low, high).back().cumulative;
}

void repeat(int count, std::function<void(Rng&)> const& check) {
  std::uint64_t stream = 0;
  Rng rng(1, 0, stream);
  for (int i = 0; i < count; ++i) check(rng);
}

testing::AssertionResult follows(Sampler const& sampler, Density const& density, double low,
                                 double high) {
  std::vector<Point> const ends = make_bins(accumulate(density, low, high));
  if (ends.size() < 30) return testing::AssertionFailure() << "the density is not resolved";
  std::vector<double> counts(ends.size());
  double const rounding = 1e-12 * (high - low);
  int strays = 0;
  repeat(sample_size, [&](Rng& rng) {
    double const x = sampler(rng);
    if (x >= low - rounding && x <= high + rounding) {
      ++counts[std::ranges::lower_bound(ends, x, {}, &Point::x) - ends.begin()];
    } else {
      ++strays;
    }
  });
  if (strays > 0) return testing::AssertionFailure() << strays << " draws are out of bounds";
  double chi2 = 0;
  for (std::size_t i = 0; i < ends.size(); ++i) {
    double const expected =
        sample_size * (ends[i].cumulative - (i == 0 ? 0 : ends[i - 1].cumulative));
    chi2 += math::square(counts[i] - expected) / expected;
  }
  // Wilson and Hilferty's approximation: the cube root of chi-square is normal.
  auto const freedom = static_cast<double>(ends.size() - 1);
  double const variance = 2 / (9 * freedom);
  if (std::cbrt(chi2 / freedom) < 1 - variance + most_deviations * std::sqrt(variance)) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "chi-square is " << chi2 << " for " << freedom;
}

std::vector<double> draw(Sampler const& sampler) {
  std::vector<double> values;
  values.reserve(sample_size);
  repeat(sample_size, [&](Rng& rng) { values.push_back(sampler(rng)); });
  return values;
}

testing::AssertionResult has_mean(std::span<double const> values, Density const& of,
                                  double expected, double slack) {
  double const weight = 1 / static_cast<double>(values.size());
  double offset = 0;
  double square = 0;
  for (double const value : values) {
    double const x = of(value) - expected;
    offset += weight * x;
    square += weight * x * x;
  }
  double const error = std::sqrt(weight * std::max(square - offset * offset, 0.0));
  if (std::abs(offset) <= most_deviations * error + slack) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << expected + offset << " +/- " << error << " is not " << expected;
}

}  // namespace shower
