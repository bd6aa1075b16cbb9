#include "io/gdml/values/functions.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "core/math.hpp"
#include "io/gdml/solids/angles.hpp"

namespace shower::gdml {
namespace {

constexpr double undefined = std::numeric_limits<double>::quiet_NaN();

// These guard the domains of core/math.hpp, which a file can leave.
double exponential(double x) { return x < -700 ? 0 : x < 700 ? math::exp(x) : undefined; }
double logarithm(double x) { return x > 0 && std::isnormal(x) ? math::log(x) : undefined; }

double hyperbolic_sine(double x) {
  return math::abs(x) < 700 ? (math::expm1(x) - math::expm1(-x)) / 2 : undefined;
}

double hyperbolic_cosine(double x) { return (exponential(x) + exponential(-x)) / 2; }

double hyperbolic_tangent(double x) {
  x = std::clamp(x, -100.0, 100.0);
  return hyperbolic_sine(x) / hyperbolic_cosine(x);
}

double other_leg(double x) { return math::sqrt((1 - x) * (1 + x)); }

constexpr Function functions[] = {
    {"abs", 1, [](double x, double) { return math::abs(x); }},
    {"sqrt", 1, [](double x, double) { return math::sqrt(x); }},
    {"sin", 1, [](double x, double) { return sincos(x).sin; }},
    {"cos", 1, [](double x, double) { return sincos(x).cos; }},
    {"tan", 1, [](double x, double) { return tan(x); }},
    {"asin", 1, [](double x, double) { return atan2(x, other_leg(x)); }},
    {"acos", 1, [](double x, double) { return atan2(other_leg(x), x); }},
    {"atan", 1, [](double x, double) { return atan2(x, 1); }},
    {"sinh", 1, [](double x, double) { return hyperbolic_sine(x); }},
    {"cosh", 1, [](double x, double) { return hyperbolic_cosine(x); }},
    {"tanh", 1, [](double x, double) { return hyperbolic_tangent(x); }},
    {"exp", 1, [](double x, double) { return exponential(x); }},
    {"log", 1, [](double x, double) { return logarithm(x); }},
    {"log10", 1, [](double x, double) { return logarithm(x) / std::numbers::ln10; }},
    {"atan2", 2, atan2},
    {"pow", 2, power},
    {"min", 2, math::min<double>},
    {"max", 2, math::max<double>}};

}  // namespace

Function const* find_function(std::string_view name) {
  auto const* const found = std::ranges::find(functions, name, &Function::name);
  return found == std::end(functions) ? nullptr : found;
}

double power(double base, double exponent) {
  if (exponent == std::round(exponent) && math::abs(exponent) <= 1024) {
    double product = 1;
    for (int n = static_cast<int>(math::abs(exponent)); n > 0; n /= 2, base *= base) {
      if (n % 2 == 1) product *= base;
    }
    return exponent < 0 ? 1 / product : product;
  }
  if (exponent == 0.5) return math::sqrt(base);
  return base == 0 && exponent > 0 ? 0 : exponential(exponent * logarithm(base));
}

}  // namespace shower::gdml
