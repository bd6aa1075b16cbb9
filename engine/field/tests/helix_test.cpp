#include "field/helix.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "geometry/tests/samples.hpp"

namespace shower {
namespace {

/// Integrates dd/ds = (c q / p) d x B by the classical Runge-Kutta rule.
Advance integrate(Vec3d tesla, double momentum, Vec3d direction, double length) {
  constexpr int steps = 4000;
  double const h = length / steps;
  auto const force = [&](Vec3d d) { return (2.99792458 / momentum) * cross(d, tesla); };
  Advance end{{0, 0, 0}, direction};
  for (int i = 0; i < steps; ++i) {
    Vec3d const a = end.direction;
    Vec3d const b = a + (h / 2) * force(a);
    Vec3d const c = a + (h / 2) * force(b);
    Vec3d const d = a + h * force(c);
    Vec3d const step = (h / 6) * (a + 2.0 * (b + c) + d);
    end = {end.displacement + step, a + force(step)};
  }
  return end;
}

TEST(Field, HasAnAxisEvenWhenItVanishes) {
  Field const none = make_field({0, 0, 0});
  EXPECT_EQ(none.strength, 0);
  EXPECT_EQ(norm(none.axis), 1);
  Field const field = make_field({0, -3, 4});
  EXPECT_DOUBLE_EQ(field.strength, 5 * 2.99792458);
  EXPECT_LT(norm(field.axis - Vec3d{0, -0.6, 0.8}), 1e-15);
}

// Seen from the tip of the field, a positive charge turns clockwise.
TEST(Helix, FollowsTheAnalyticSolution) {
  double const radian = 333.5640951981520;  // Of 1 GeV/c in 1 T.
  for (double const charge : {-1.0, 1.0}) {
    Helix const helix(make_field({0, 0, 1}), charge * units::GeV);
    EXPECT_NEAR(helix.radian_length(), radian, 1e-10);
    for (double const polar : {0.0, 1e-6, 0.7, pi<> / 2, 2.5, pi<>}) {
      double const across = std::sin(polar);
      double const parallel = std::cos(polar);
      EXPECT_EQ(helix.pitch({across, 0, parallel}), parallel);
      for (double const angle : {0.0, 0.3, pi<> / 2, pi<>, 2 * pi<>, 100.0, 1e6}) {
        SCOPED_TRACE(testing::Message() << charge << ", " << polar << ", " << angle);
        auto const [displacement, direction] = helix.follow({across, 0, parallel}, angle * radian);
        Vec3d const place{across * std::sin(angle), charge * across * (std::cos(angle) - 1),
                          parallel * angle};
        Vec3d const heading{across * std::cos(angle), -charge * across * std::sin(angle), parallel};
        EXPECT_LE(norm(displacement - radian * place), 1e-14 * angle * radian);
        EXPECT_LE(norm(direction - heading), 1e-14 * angle);
        EXPECT_NEAR(norm(direction), 1, 1e-15);
      }
    }
  }
}

TEST(Helix, SolvesTheEquationOfMotionInAnyField) {
  Dice dice;
  for (int i = 0; i < 100; ++i) {
    Vec3d const tesla = dice.point(4);
    Vec3d const direction = dice.direction();
    double const momentum = (i % 2 == 0 ? 1 : -1) * std::pow(10, dice.uniform(-1.5, 6));
    Helix const helix(make_field(tesla), momentum);
    double const length = dice.uniform(0, 10) * helix.radian_length();
    Advance const actual = helix.follow(direction, length);
    Advance const expected = integrate(tesla, momentum, direction, length);
    EXPECT_LT(norm(actual.displacement - expected.displacement), 1e-11 * length);
    EXPECT_LT(norm(actual.direction - expected.direction), 1e-11);
  }
}

TEST(Helix, KeepsTheBendOfANearlyStraightStep) {
  Helix const helix(make_field({0, 0, 1}), -units::TeV);
  for (double const length : {units::nm, units::um, units::cm}) {
    auto const [displacement, direction] = helix.follow({1, 0, 0}, length);
    double const angle = length / helix.radian_length();
    EXPECT_NEAR(displacement.x / length, 1, 1e-11);
    EXPECT_NEAR(displacement.y / (length * angle / 2), 1, 1e-11);
    EXPECT_NEAR(direction.y / angle, 1, 1e-11);
  }
}

TEST(Helix, StaysWithinItsSagittaBound) {
  Dice dice;
  Helix const helix(make_field({1, -2, 0.5}), 7 * units::MeV);
  double closest = 0;
  for (int i = 0; i < 500; ++i) {
    Vec3d const direction = dice.direction();
    double const length = std::pow(10, dice.uniform(-2, 1.5)) * helix.radian_length();
    Vec3d const chord = helix.follow(direction, length).displacement;
    for (double const share : {0.1, 0.3, 0.5, 0.8}) {
      Vec3d const point = helix.follow(direction, share * length).displacement;
      closest = std::max(closest, norm(point - share * chord) / helix.sagitta_bound(length));
    }
  }
  EXPECT_LE(closest, 1);
  EXPECT_GT(closest, 0.99);
}

}  // namespace
}  // namespace shower
