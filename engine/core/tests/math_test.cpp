#include "core/math.hpp"

#include <gtest/gtest.h>

#include <numbers>

namespace shower {
namespace {

/// What `math.hpp` promises, as a relative error: 450 units in the last place of 1.
constexpr double promised = 1e-13;

/// The largest relative error of `ours` over arguments from `low` to `high`. If these have one
/// sign, the arguments are uniform in their logarithm.
template<class Ours = double (*)(double), class Exact>
double worst_error(double low, double high, Ours ours, Exact exact) {
  constexpr int count = 50'001;
  long double worst = 0;
  for (int i = 0; i <= count; ++i) {
    double const t = static_cast<double>(i) / count;
    double const x =
        (low < 0) == (high < 0)
            ? std::copysign(
                  std::exp(std::lerp(std::log(std::abs(low)), std::log(std::abs(high)), t)), low)
            : std::lerp(low, high, t);
    long double const error = std::abs(ours(x) / exact(x) - 1);
    if (!(error <= worst)) worst = error;
    if (std::isnan(worst)) break;
  }
  return static_cast<double>(worst);
}

TEST(Math, Log) {
  EXPECT_LT(worst_error(1e-307, 1e308, math::log, logl), promised);
  EXPECT_LT(worst_error(0.5, 2, math::log, logl), promised);
  EXPECT_LT(worst_error(1 - 1e-9, 1 + 1e-9, math::log, logl), promised);
  EXPECT_EQ(math::log(1.0), 0);
}

TEST(Math, Log1p) {
  EXPECT_LT(worst_error(1e-300, 1e300, math::log1p, log1pl), promised);
  EXPECT_LT(worst_error(-1e-300, -1 + 1e-12, math::log1p, log1pl), promised);
  EXPECT_LT(worst_error(-0.5, 1, math::log1p, log1pl), promised);
  EXPECT_EQ(math::log1p(0.0), 0);
}

TEST(Math, Exp) {
  EXPECT_LT(worst_error(-700, 700, math::exp, expl), promised);
  EXPECT_LT(worst_error(-1, 1, math::exp, expl), promised);
  EXPECT_EQ(math::exp(0.0), 1);
}

TEST(Math, ExpIsFlatBelowItsRange) {
  EXPECT_EQ(math::exp(-1e9), math::exp(-700.0));
  EXPECT_EQ(math::exp(-math::infinity<double>), math::exp(-700.0));
  EXPECT_EQ(math::expm1(-math::infinity<double>), -1);
}

TEST(Math, Expm1) {
  EXPECT_LT(worst_error(1e-300, 700, math::expm1, expm1l), promised);
  EXPECT_LT(worst_error(-1e-300, -700, math::expm1, expm1l), promised);
  EXPECT_LT(worst_error(-0.1, 0.1, math::expm1, expm1l), promised);
  EXPECT_EQ(math::expm1(0.0), 0);
}

TEST(Math, Pow) {
  for (double const y : {-8.0, -1.5, -1.0 / 3, 0.25, 2.0, 7.3}) {
    auto const ours = [y](double x) { return math::pow(x, y); };
    auto const exact = [y](double x) { return powl(x, y); };
    EXPECT_LT(worst_error(1e-12, 1e12, ours, exact), promised) << y;
  }
  EXPECT_EQ(math::pow(1.0, 123.4), 1);
  EXPECT_EQ(math::pow(123.4, 0.0), 1);
}

TEST(Math, SinCos) {
  for (int i = -50'000; i <= 50'000; ++i) {
    double const radians = i * 1.2345e-3;
    auto const [sine, cosine] = math::sincos(radians);
    ASSERT_NEAR(sine, std::sin(radians), promised) << radians;
    ASSERT_NEAR(cosine, std::cos(radians), promised) << radians;
  }
}

TEST(Math, SineOfASmallAngleKeepsItsDigits) {
  auto const sine = [](double x) { return math::sincos(x).sin; };
  EXPECT_LT(worst_error(1e-300, 1.5, sine, sinl), promised);
}

TEST(Math, WholeTurnsChangeNothing) {
  for (int i = 0; i < 4096; ++i) {
    double const turns = i / 4096.0;
    long double const radians = 2 * std::numbers::pi_v<long double> * turns;
    for (double const whole : {0.0, -1.0, 0x1p39, -0x1p39}) {
      auto const [sine, cosine] = math::sincos_turns(whole + turns);
      ASSERT_NEAR(sine, sinl(radians), promised) << whole << " + " << turns;
      ASSERT_NEAR(cosine, cosl(radians), promised) << whole << " + " << turns;
    }
  }
}

TEST(Math, QuarterTurnsAreExact) {
  constexpr double sines[] = {0, 1, 0, -1};
  for (int quarter = -8; quarter <= 8; ++quarter) {
    auto const [sine, cosine] = math::sincos_turns(quarter / 4.0);
    EXPECT_EQ(sine, sines[(quarter + 8) % 4]);
    EXPECT_EQ(cosine, sines[(quarter + 9) % 4]);
  }
}

TEST(Math, MinAndMaxGiveTheSecondOfANaN) {
  double const nan = std::numeric_limits<double>::quiet_NaN();
  EXPECT_EQ(math::min(nan, 2.0), 2);
  EXPECT_EQ(math::max(nan, 2.0), 2);
  EXPECT_TRUE(std::isnan(math::min(2.0, nan)));
  EXPECT_TRUE(std::isnan(math::max(2.0, nan)));
}

TEST(Math, ClampLerpAndPolynomial) {
  EXPECT_EQ(math::clamp(-1, 0, 5), 0);
  EXPECT_EQ(math::clamp(3, 0, 5), 3);
  EXPECT_EQ(math::clamp(9, 0, 5), 5);
  EXPECT_EQ(math::lerp(2.0, 10.0, 0.25), 4);
  EXPECT_EQ(math::polynomial(10.0, 1, 2, 3), 321);
}

}  // namespace
}  // namespace shower
