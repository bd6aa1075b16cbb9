#include <gtest/gtest.h>

#include <random>

#include "core/pack_random.hpp"

namespace shower {
namespace {

/// Compares `function` on packs and on single numbers, for arguments from `draw`.
template<class Function, class Draw>
void expect_same_bits(char const* name, Function const& function, Draw const& draw) {
  std::mt19937_64 generator(1);
  for (int trial = 0; trial < 2000; ++trial) {
    PerLane<double> arguments;
    for (double& x : arguments) x = draw(std::uniform_real_distribution(-1.0, 1.0)(generator));
    auto const results = function(Pack::collect([&](int lane) { return arguments[lane]; })).lanes();
    for (int lane = 0; lane < Pack::width; ++lane) {
      ASSERT_EQ(math::bit_cast<std::uint64_t>(results[lane]),
                math::bit_cast<std::uint64_t>(double{function(arguments[lane])}))
          << name << " of " << arguments[lane];
    }
  }
}

TEST(Pack, GivesTheBitsOfSingleNumbers) {
  auto const positive = [](double u) { return std::exp(700 * u * u * u); };
  auto const real = [](double u) { return 690 * u * u * u * u * u; };
  auto const unit = [](double u) { return u * u * u; };
  // clang-format off
  expect_same_bits("log", [](auto x) { return math::log(x); }, positive);
  expect_same_bits("sqrt", [](auto x) { return math::sqrt(x); }, positive);
  expect_same_bits("log1p", [](auto x) { return math::log1p(x); }, unit);
  expect_same_bits("exp", [](auto x) { return math::exp(x); }, real);
  expect_same_bits("expm1", [](auto x) { return math::expm1(x); }, real);
  expect_same_bits("sin", [](auto x) { return math::sincos_turns(x).sin; }, real);
  expect_same_bits("cos", [](auto x) { return math::sincos_turns(x).cos; }, real);
  expect_same_bits("to_float", [](auto x) { return math::to_float(x); }, real);
  expect_same_bits("copysign", [](auto x) { return math::copysign(x + 1, -x); }, real);
  expect_same_bits("select", [](auto x) { return select(x > 1 || x <= -2, x, 1 / x); }, real);
  // clang-format on
}

TEST(Pack, DrawsEachLanesOwnNumbersAndAdvancesOnlyThoseWanted) {
  std::mt19937_64 generator(2);
  std::uint64_t const seed = generator();
  PerLane<std::uint64_t> streams;
  for (auto& stream : streams) stream = generator();
  streams[0] = 0xffffffff;  // The next carries into the high word.
  auto wide_streams = Pack::Words::collect([&](int lane) { return streams[lane]; });
  auto const families = Pack::Words::collect([](int lane) { return std::uint64_t(lane); });
  RngFor<Pack> wide(seed, families, wide_streams);
  for (int trial = 0; trial < 100; ++trial) {
    auto const wanted = static_cast<unsigned>(generator());
    auto const [a, b, c, d] = uniform4<Pack>(wide, Pack::Mask::from_bits(wanted));
    for (int lane = 0; lane < Pack::width; ++lane) {
      Rng rng(seed, lane, streams[lane]);
      auto const one = uniform4<double>(rng, (wanted >> lane & 1) != 0);
      ASSERT_EQ((std::array{a.lanes()[lane], b.lanes()[lane], c.lanes()[lane], d.lanes()[lane]}),
                (std::array{one.a, one.b, one.c, one.d}));
    }
    ASSERT_EQ(wide_streams.lanes(), streams);
  }
}

}  // namespace
}  // namespace shower
