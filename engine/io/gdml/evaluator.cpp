#include "io/gdml/evaluator.hpp"

#include <muParser.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <numbers>

#include "core/math.hpp"
#include "io/gdml/angles.hpp"
#include "io/gdml/units.hpp"

namespace shower::gdml {
namespace {

constexpr double undefined = std::numeric_limits<double>::quiet_NaN();

// These guard the domains of core/math.hpp, which a file can leave.
double exponential(double x) { return x < 700 ? math::exp(x) : undefined; }
double logarithm(double x) { return x > 0 && std::isnormal(x) ? math::log(x) : undefined; }

/// Whole powers are products, so that 2^3 is exactly 8 and a negative base is allowed.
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

double hyperbolic_sine(double x) {
  return math::abs(x) < 700 ? (math::expm1(x) - math::expm1(-x)) / 2 : undefined;
}

double hyperbolic_cosine(double x) { return (exponential(x) + exponential(-x)) / 2; }

/// muparser's own `^` calls the platform's pow, and can be replaced only with all the others.
void define_operators(mu::Parser& parser) {
  parser.EnableBuiltInOprt(false);
  auto const define = [&](char const* name, int priority, double (*function)(double, double)) {
    parser.DefineOprt(name, function, priority);
  };
  define("||", mu::prLOR, [](double a, double b) -> double { return a != 0 || b != 0; });
  define("&&", mu::prLAND, [](double a, double b) -> double { return a != 0 && b != 0; });
  define("==", mu::prCMP, [](double a, double b) -> double { return a == b; });
  define("!=", mu::prCMP, [](double a, double b) -> double { return a != b; });
  define("<", mu::prCMP, [](double a, double b) -> double { return a < b; });
  define("<=", mu::prCMP, [](double a, double b) -> double { return a <= b; });
  define(">", mu::prCMP, [](double a, double b) -> double { return a > b; });
  define(">=", mu::prCMP, [](double a, double b) -> double { return a >= b; });
  define("+", mu::prADD_SUB, [](double a, double b) { return a + b; });
  define("-", mu::prADD_SUB, [](double a, double b) { return a - b; });
  define("*", mu::prMUL_DIV, [](double a, double b) { return a * b; });
  define("/", mu::prMUL_DIV, [](double a, double b) { return a / b; });
  define("^", mu::prPOW, power);
  define("**", mu::prPOW, power);
}

void define_functions(mu::Parser& parser) {
  parser.ClearFun();
  auto const unary = [&](char const* name, double (*function)(double)) {
    parser.DefineFun(name, function);
  };
  auto const binary = [&](char const* name, double (*function)(double, double)) {
    parser.DefineFun(name, function);
  };
  unary("abs", [](double x) { return math::abs(x); });
  unary("sqrt", [](double x) { return math::sqrt(x); });
  unary("sin", [](double x) { return sincos(x).sin; });
  unary("cos", [](double x) { return sincos(x).cos; });
  unary("tan", tan);
  unary("asin", [](double x) { return atan2(x, math::sqrt((1 - x) * (1 + x))); });
  unary("acos", [](double x) { return atan2(math::sqrt((1 - x) * (1 + x)), x); });
  unary("atan", [](double x) { return atan2(x, 1); });
  unary("sinh", hyperbolic_sine);
  unary("cosh", hyperbolic_cosine);
  unary("tanh", [](double x) { return hyperbolic_sine(x) / hyperbolic_cosine(x); });
  unary("exp", exponential);
  unary("log", logarithm);
  unary("log10", [](double x) { return logarithm(x) / std::numbers::ln10; });
  binary("atan2", atan2);
  binary("pow", power);
  binary("min", math::min<double>);
  binary("max", math::max<double>);
}

void define_constants(mu::Parser& parser) {
  parser.ClearConst();
  parser.DefineConst("pi", std::numbers::pi);
  parser.DefineConst("e", std::numbers::e);
  parser.DefineConst("gamma", std::numbers::egamma);
  for (Unit const& unit : known_units()) {
    bool const is_quotient = unit.name.find('/') != std::string_view::npos;
    if (!is_quotient) parser.DefineConst(std::string(unit.name), unit.value);
  }
}

}  // namespace

Evaluator::Evaluator() : parser_(std::make_unique<mu::Parser>()) {
  define_operators(*parser_);
  define_functions(*parser_);
  define_constants(*parser_);
}

Evaluator::~Evaluator() = default;

void Evaluator::define(Element source, std::string const& name, double value) {
  try {
    parser_->DefineConst(name, value);
  } catch (mu::ParserError const&) {
    source.warn("expressions cannot use this name: write up to 100 letters, digits and '_'");
  }
}

double Evaluator::evaluate(Element source, std::string_view expression) {
  // Most attributes are plain numbers, which need no parser.
  double value = 0;
  char const* const end = expression.data() + expression.size();
  auto const [stop, status] = std::from_chars(expression.data(), end, value);
  if (status != std::errc{} || stop != end) {
    if (expression.find('[') != std::string_view::npos) {
      source.fail("\"{:.80}\": this version does not support elements of a <matrix>", expression);
    }
    std::string line(expression);
    std::ranges::replace_if(
        line, [](char c) { return c == '\n' || c == '\t'; }, ' ');
    try {
      parser_->SetExpr(line);
      value = parser_->Eval();
    } catch (mu::ParserError const& error) {
      source.fail("cannot evaluate \"{:.80}\": {:.120}", line, error.GetMsg());
    }
    if (parser_->GetNumResults() != 1) {
      source.fail("\"{:.80}\" is not one number; the decimal mark is a point", line);
    }
  }
  if (!std::isfinite(value)) source.fail("\"{:.80}\" is not a finite number", expression);
  return value;
}

}  // namespace shower::gdml
