#include "measured/check.hpp"

#include <utility>

namespace bench::measured {

Figure rms_deviation(std::string name, Curve const& curve, Curve const& data, double peak,
                     double limit) {
  double squares = 0;
  double variances = 0;
  for (std::size_t i = 0; i < data.points.size(); ++i) {
    squares += std::pow(curve.points[i].y - data.points[i].y, 2);
    variances += std::pow(curve.points[i].error, 2);
  }
  double const scale = 100 / peak / std::sqrt(data.points.size());
  return {std::move(name), scale * std::sqrt(squares), scale * std::sqrt(variances), limit};
}

Figure largest_difference(std::string name, Curve const& one, Curve const& other, double peak,
                          double limit) {
  Figure largest{std::move(name), 0, 0, limit};
  for (std::size_t i = 0; i < one.points.size() && peak > 0; ++i) {
    double const difference = 100 * (one.points[i].y - other.points[i].y) / peak;
    if (std::abs(difference) < std::abs(largest.value)) continue;
    largest.value = difference;
    largest.error = 100 * std::hypot(one.points[i].error, other.points[i].error) / peak;
  }
  return largest;
}

double peak_of(Curve const& curve) { return std::ranges::max(curve.points, {}, &Point::y).y; }

Point interpolate(Curve const& curve, double x) {
  auto const next = std::ranges::lower_bound(curve.points, x, {}, &Point::x);
  Point const& low = next == curve.points.begin() ? *next : next[-1];
  Point const& high = next == curve.points.end() ? low : *next;
  double const part = high.x > low.x ? (x - low.x) / (high.x - low.x) : 0;
  return {x, std::lerp(low.y, high.y, part), std::lerp(low.error, high.error, part)};
}

}  // namespace bench::measured
