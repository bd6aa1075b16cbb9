#include "core/random.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <vector>

namespace shower {
namespace {

/// Pearson's chi-squared of pairs of uniform numbers on a grid of 16 by 16, in standard deviations
/// from its mean.
template<class Draw>
double pair_deviation(Draw draw) {
  constexpr int side = 16;
  constexpr int cells = side * side;
  constexpr int per_cell = 400;
  std::array<int, cells> counts{};
  for (int i = 0; i < cells * per_cell; ++i) {
    auto const [u, v] = draw();
    ++counts.at(static_cast<int>(u * side) * side + static_cast<int>(v * side));
  }
  double chi_squared = 0;
  for (int const count : counts) chi_squared += math::square<double>(count - per_cell) / per_cell;
  return std::abs(chi_squared - (cells - 1)) / std::sqrt(2.0 * (cells - 1));
}

// The answers are those of `philox4x32 7` in Random123's kat_vectors.
TEST(Random, PhiloxGivesItsKnownAnswers) {
  std::uint64_t stream = 0;
  EXPECT_EQ(Rng(0, 0, stream).next(),
            (PhiloxBlock{0x5f6fb709, 0x0d893f64, 0x4f121f81, 0x4f730a48}));
  EXPECT_EQ(philox({0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, 0x299f31d0'a4093822),
            (PhiloxBlock{0x4dfccaba, 0x190a87f0, 0xc47362ba, 0xb6b5242a}));
}

TEST(Random, EveryBitOfSeedFamilyAndStreamReachesPhilox) {
  std::uint64_t stream = 0x85a308d3'243f6a88;
  EXPECT_EQ(Rng(0x299f31d0'a4093822, 0x13198a2e, stream).next(),
            philox({0x243f6a88, 0x85a308d3, 0x13198a2e, 0}, 0x299f31d0'a4093822));
  EXPECT_EQ(stream, 0x85a308d3'243f6a89);
}

TEST(Random, UniformNumbersLieInTheOpenInterval) {
  for (std::uint32_t const bits : {0U, 1U, 0x80000000U, 0x12345678U, 0xffffffffU}) {
    EXPECT_EQ(to_uniform(bits), (bits + 0.5) * 0x1p-32);
  }
}

TEST(Random, NumbersAreIndependentWithinAndBetweenDraws) {
  std::uint64_t stream = 0;
  Rng rng(1, 0, stream);
  using Member = double Uniform4<double>::*;
  constexpr Member members[] = {&Uniform4<double>::a, &Uniform4<double>::b, &Uniform4<double>::c,
                                &Uniform4<double>::d};
  for (Member const first : members) {
    for (Member const second : members) {
      auto const draw = [&] {
        auto const u = uniform4<double>(rng);
        return std::pair(u.*first, (first == second ? uniform4<double>(rng) : u).*second);
      };
      EXPECT_LT(pair_deviation(draw), 4);
    }
  }
}

TEST(Random, ABranchIsIndependentOfItsParent) {
  std::uint64_t stream = 0;
  Rng parent(1, 0, stream);
  auto const draw = [&] {
    std::uint64_t branch = parent.branch();
    Rng child(1, 0, branch);
    return std::pair(uniform4<double>(parent).a, uniform4<double>(child).a);
  };
  EXPECT_LT(pair_deviation(draw), 4);
}

TEST(Random, TheStreamsOfAFamilyTreeStartFarApart) {
  // Of 2^16 random starts, the nearest two are about 2^32 apart.
  std::vector<std::uint64_t> starts{0};
  for (std::size_t parent = 0; starts.size() < 1U << 16; ++parent) {
    std::uint64_t stream = starts[parent];
    Rng rng(1, 0, stream);
    for (int child = 0; child < 3; ++child) starts.push_back(rng.branch());
  }
  std::ranges::sort(starts);
  for (std::size_t i = 1; i < starts.size(); ++i) ASSERT_GT(starts[i] - starts[i - 1], 1U << 22);
}

}  // namespace
}  // namespace shower
