#include "verdicts/statistics.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <map>
#include <numeric>

namespace bench {
namespace {

namespace policies = boost::math::policies;
using StudentsT =
    boost::math::students_t_distribution<double, policies::policy<policies::promote_double<false>>>;

double square(double value) { return value * value; }

}  // namespace

double Measured::p_above(double level) const {
  if (freedom <= 0) return 0.5;
  if (variance <= 0) return value > level ? 0 : 1;
  return cdf(StudentsT(freedom), (level - value) / std::sqrt(variance));
}

double Measured::margin() const {
  thread_local std::map<int, double> known;  // A quantile costs as much as a whole verdict.
  auto const [entry, is_new] = known.try_emplace(static_cast<int>(std::clamp(freedom, 1.0, 1e3)));
  if (is_new) entry->second = quantile(StudentsT(entry->first), 0.975);
  return entry->second * std::sqrt(variance);
}

Measured operator-(Measured const& left, Measured const& right) {
  double const variance = left.variance + right.variance;
  if (left.freedom <= 0 || right.freedom <= 0) return {left.value - right.value, variance, 0};
  double const weight =
      square(left.variance) / left.freedom + square(right.variance) / right.freedom;
  return {left.value - right.value, variance,
          weight > 0 ? square(variance) / weight : left.freedom + right.freedom};
}

Measured trimmed_mean(std::vector<double> values, double share) {
  std::ranges::sort(values);
  auto const cut = static_cast<std::size_t>(share * values.size());
  std::span const kept = std::span(values).subspan(cut, values.size() - 2 * cut);
  double const count = kept.size();
  double const mean = std::reduce(kept.begin(), kept.end()) / count;
  if (count < 2) return {mean, 0, 0};
  for (double& value : values) value = std::clamp(value, kept.front(), kept.back());
  double const centre = std::reduce(values.begin(), values.end()) / values.size();
  double squares = 0;
  for (double const value : values) squares += square(value - centre);
  return {mean, squares / (count * (count - 1)), count - 1};
}

double median(std::vector<double> values) {
  auto const middle = values.begin() + values.size() / 2;
  std::ranges::nth_element(values, middle);
  return values.size() % 2 == 1 ? *middle
                                : (*middle + *std::max_element(values.begin(), middle)) / 2;
}

void share_variances(std::span<Measured* const> estimates) {
  std::vector<double> variances;
  for (Measured const* each : estimates) {
    // A sample variance is mostly below the true one: this is the median of chi-squared over its
    // mean (Wilson and Hilferty, 1931).
    if (each->freedom > 0)
      variances.push_back(each->variance / std::pow(1 - 2 / (9 * each->freedom), 3));
  }
  if (variances.size() < 2) return;
  double const typical = median(variances);
  double const weight = std::min<double>(4, variances.size() - 1);
  for (Measured* each : estimates) {
    each->variance = (each->freedom * each->variance + weight * typical) / (each->freedom + weight);
    each->freedom += weight;
  }
}

std::vector<bool> holm(std::vector<double> const& p_values, double alpha) {
  std::vector<std::size_t> order(p_values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t index) { return p_values[index]; });
  std::vector<bool> rejected(order.size());
  for (std::size_t rank = 0; rank < order.size(); ++rank) {
    if (p_values[order[rank]] * (order.size() - rank) > alpha) break;
    rejected[order[rank]] = true;
  }
  return rejected;
}

}  // namespace bench
