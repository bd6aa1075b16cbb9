// What happens along a step: fluctuations of the loss, multiple scattering, and their deviates.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <complex>

#include "physics/lepton/fluctuations.hpp"
#include "physics/scattering/urban_deflection.hpp"
#include "physics/scattering/urban_mean_free_path.hpp"
#include "physics/scattering/urban_path.hpp"
#include "physics/tests/media.hpp"
#include "physics/tests/statistics.hpp"

namespace shower {
namespace {

using namespace units;
using math::square;

double normal_density(double x) { return std::exp(-x * x / 2) / std::sqrt(2 * pi<>); }

TEST(Deviates, NormalInvertsItsDistribution) {
  NormalTable const normal;
  for (double const bits : log_spaced(1, 0x1p31, 20000)) {
    double const tail = to_uniform(static_cast<std::uint32_t>(bits - 1));
    double const x = normal(tail);
    double const error = (std::erfc(-x / std::sqrt(2)) / 2 - tail) / normal_density(x);
    ASSERT_LT(std::abs(error), 1e-5) << tail;
    ASSERT_EQ(normal(1 - tail), -x) << tail;
  }
  EXPECT_TRUE(follows([&](Rng& rng) { return normal(uniform(rng)); }, normal_density, -7, 7));
}

TEST(Deviates, PoissonInvertsItsDistribution) {
  for (double const mean : {1e-3, 0.7, 8.0, 16.0}) {
    double cumulative = 0;
    for (int count = 0; cumulative < 1 - 1e-9; ++count) {
      double const term = std::exp(count * std::log(mean) - mean - std::lgamma(count + 1));
      EXPECT_EQ(poisson_deviate(mean, cumulative + 0.01 * term), count) << mean;
      EXPECT_EQ(poisson_deviate(mean, cumulative + 0.99 * term), count) << mean;
      cumulative += term;
    }
    EXPECT_LT(poisson_deviate(mean, to_uniform(0xffffffff)), 50);
  }
}

TEST(Deviates, Exponential) {
  EXPECT_TRUE(follows([](Rng& rng) { return exponential_deviate(uniform(rng)); },
                      [](double x) { return std::exp(-x); }, 0, 23));
}

TEST(Deviates, BoundedNormalIsCutAtBothEnds) {
  NormalTable const normal;
  EXPECT_TRUE(follows([&](Rng& rng) { return bounded_normal(normal, 3, 4, uniform(rng), rng); },
                      [](double x) { return normal_density((x - 3) / 2); }, 0, 6));
}

/// The variance of Urban's model as a sum of independent collisions.
double loss_variance(double mean, double hardest, double excitation_energy) {
  double const scale = std::min(1 + 0.5 * keV / hardest, 1.5);
  double const excited = hardest > excitation_energy ? 0.44 * mean / scale : 0;
  double const ionised = mean / scale - excited;
  double const ratio = hardest / (10 * eV);
  double const per_log = ionised / std::log(ratio);
  double variance = per_log * (hardest - 10 * eV);
  double const collisions = per_log * (ratio - 1) / hardest;
  if (collisions > 8) {
    // Soft collisions are lumped, and their number does not fluctuate.
    double const border = ratio * (8 + collisions) / (8 * ratio + collisions);
    variance -= square(per_log * std::log(border)) * 10 * eV / (per_log * (1 - 1 / border));
  }
  if (excited > 0) {
    double const quantum = excitation_energy *
                           std::min(0.1 + 3.9 * std::sqrt(excited / (42 * excitation_energy)), 4.0);
    double const count = excited / quantum;
    // Few excitations are smeared uniformly by one quantum to either side.
    variance += square(quantum) * (count + (count > 8 ? 0 : -std::expm1(-count) / 3));
  }
  return square(scale) * variance;
}

using Complex = std::complex<double>;

/// The mean of exp(i t x) under a density that need not be normalised.
Complex characteristic(Density const& density, double low, double high, double t) {
  return Complex(integral([&](double x) { return density(x) * std::cos(t * x); }, low, high),
                 integral([&](double x) { return density(x) * std::sin(t * x); }, low, high)) /
         integral(density, low, high);
}

/// The same for a normal deviate that is cut to [0, 2 mean].
Complex lumped_characteristic(double mean, double variance, double t) {
  double const deviation = std::sqrt(variance);
  return std::polar(1.0, t * mean) *
         characteristic(normal_density, 0, std::min(mean / deviation, 8.0), t * deviation).real();
}

/// The same for the loss: a product over the independent parts of Urban's model.
Complex loss_characteristic(double mean, double hardest, double excitation_energy, double t) {
  double const scale = std::min(1 + 0.5 * keV / hardest, 1.5);
  t *= scale;
  double const excited = hardest > excitation_energy ? 0.44 * mean / scale : 0;
  double const quantum =
      excitation_energy * std::min(0.1 + 3.9 * std::sqrt(excited / (42 * excitation_energy)), 4.0);
  double const count = excited / quantum;
  double const phase = t * quantum;
  double const none = std::exp(-count);
  Complex result = count > 8 ? lumped_characteristic(excited, excited * quantum, t)
                             : none + (std::exp(count * (std::polar(1.0, phase) - 1.0)) - none) *
                                          std::sin(phase) / phase;

  // There are per_log de / e^2 collisions in de.
  double const per_log = (mean / scale - excited) / std::log(hardest / (10 * eV));
  double border = 10 * eV;
  if (double const all = per_log * (1 / border - 1 / hardest); all > 8) {
    border = hardest * (8 + all) / (8 * hardest / (10 * eV) + all);
    double const soft = per_log * (1 / (10 * eV) - 1 / border);
    double const sum = per_log * std::log(border / (10 * eV));
    result *= lumped_characteristic(sum, per_log * (border - 10 * eV) - sum * sum / soft, t);
  }
  Complex const one = characteristic([](double e) { return 1 / square(e); }, border, hardest, t);
  return result * std::exp(per_log * (1 / border - 1 / hardest) * (one - 1.0));
}

// The density has no closed form, but its moments and its characteristic function do.
TEST(Fluctuations, FollowUrbansModel) {
  NormalTable const normal;
  for (double const excitation_energy : {20 * eV, 823 * eV}) {
    for (double const hardest : {11 * eV, 600 * eV, 5 * keV, MeV}) {
      for (double const mean : {50 * eV, keV, 30 * keV, MeV, 100 * MeV}) {
        // Otherwise too few draws hold the hard collisions that make the variance.
        if (mean < hardest / 200) continue;
        SCOPED_TRACE(testing::Message() << mean << " MeV in collisions of up to " << hardest
                                        << ", I = " << excitation_energy);
        std::vector<double> const losses = draw(
            [&](Rng& rng) { return sample_loss(normal, mean, hardest, excitation_energy, rng); });
        auto const expect_mean = [&](char const* what, double expected, Density const& of) {
          EXPECT_TRUE(has_mean(losses, of, expected)) << what;
        };
        double const variance = loss_variance(mean, hardest, excitation_energy);
        double const t = 2 / std::sqrt(variance);
        Complex const wave = loss_characteristic(mean, hardest, excitation_energy, t);
        expect_mean("loss", mean, std::identity{});
        expect_mean("variance", variance, [&](double loss) { return square(loss - mean); });
        expect_mean("cosine", wave.real(), [&](double loss) { return std::cos(t * loss); });
        expect_mean("sine", wave.imag(), [&](double loss) { return std::sin(t * loss); });
        EXPECT_GE(std::ranges::min(losses), 0);
      }
    }
  }
}

TEST(Fluctuations, SpareTheSmallestLosses) {
  NormalTable const normal;
  repeat(1, [&](Rng& rng) {
    EXPECT_EQ(sample_loss(normal, 9 * eV, keV, 80 * eV, rng), 9 * eV);
    EXPECT_EQ(sample_loss(normal, keV, 10 * eV, 80 * eV, rng), keV);
  });
}

TEST(Fluctuations, OneCollisionFollowsTheInverseSquare) {
  EXPECT_TRUE(follows([](Rng& rng) { return sum_collisions(1, 0.99, rng); },
                      [](double e) { return 1 / square(e); }, 1, 100));
}

/// Urban's distribution of w = 1 - cos after one step.
class Deflection {
 public:
  Deflection(Material const& material, ScatteringStep const& step) {
    double const fall = step.lambda - step.end_lambda;
    depth = std::abs(fall) > 0.01 * step.lambda
                ? step.path * std::log(step.lambda / step.end_lambda) / fall
                : step.path / step.lambda;
    double const z = material.mean_z;
    double const z3 = std::cbrt(z);
    double const least = std::min(step.least_path, mm);
    double const path = std::max(step.path, least);
    double const y = step.thickness_factor * path / material.radiation_length;
    auto const beta_p = [](double t) { return t * (t + 2 * m) / (t + m); };
    double const theta =
        13.6 * std::sqrt(y * step.path / path / (beta_p(step.energy) * beta_p(step.end_energy))) *
        (0.990395 - 0.168386 * std::sqrt(z3) + 0.093286 * z3) *
        (1 - 0.08778 / z + (0.04078 + 1.7315e-4 * z) * std::log(y));
    x_ = square(2 * std::sin(theta / 2));
    double const v = std::pow(step.path > least ? depth : least / step.lambda, 1.0 / 6);
    n_ = std::max(1.9, 2.3785 - 0.41981 * z3 + 0.0631 * z3 * z3 +
                           (0.47526 + 1.7694 * z3 - 0.33885 * z3 * z3) * v +
                           (0.23683 - 1.8111 * z3 + 0.32774 * z3 * z3) * v * v +
                           (0.017888 + 0.019659 * z3 - 0.0026664 * z3 * z3) *
                               std::log(step.path / (depth * material.radiation_length)));
    double const mean_cos = std::exp(-depth);
    double const core_mean = x_ * (1 - n_ / std::expm1(n_));
    wide =
        step.end_energy < step.energy / 2 || theta > pi<> / 6 || 1 - core_mean <= 0.999 * mean_cos;
    double const m2 = (1 + 2 * std::exp(-2.5 * depth)) / 3;
    power_ = (2 * mean_cos + 9 * m2 - 3) / (2 * mean_cos - 3 * m2 + 1);
    norm_ = integral([&](double w) { return shape(w); }, 0, 2);
    double const shape_mean = integral([&](double w) { return w * shape(w); }, 0, 2) / norm_;
    isotropic = depth >= 8 ? 1 : std::max(1 - mean_cos / (1 - shape_mean), 0.0);
  }

  double operator()(double w) const { return (1 - isotropic) * shape(w) / norm_ + isotropic / 2; }

  double depth;
  bool wide;
  double isotropic;  ///< The share that makes up the mean.

 private:
  [[nodiscard]] double shape(double w) const {
    if (wide) return std::pow(1 - w / 2, power_);
    return w < n_ * x_ ? std::exp(-w / x_) : std::exp(-n_) * std::pow(n_ * x_ / w, n_);
  }

  double x_;
  double n_;
  double power_;
  double norm_;
};

TEST(UrbanDeflection, FollowsTheModelAndLewissMean) {
  int main_forms = 0;
  int wide_forms = 0;
  int exact_means = 0;
  for (auto const& [name, lepton] :
       {std::pair{"G4_WATER", Particle::electron}, {"G4_Pb", Particle::positron}}) {
    TestMedium const test(nist_material(name), 0.07, 10 * GeV);
    LeptonTables const tables = test.tables(lepton);
    for (double const energy : {20 * keV, MeV, 30 * MeV, 10 * GeV}) {
      auto const start = tables.at(energy);
      for (double const share : {1e-5, 3e-3, 0.04, 0.2, 0.9}) {
        SCOPED_TRACE(testing::Message()
                     << name << ", " << energy << " MeV, " << share << " of the range");
        double const end = tables.energy_at((1 - share) * start.range);
        double const thickness =
            lepton == Particle::positron
                ? positron_thickness_factor(test.material.mean_z, std::sqrt(energy * end))
                : 1;
        ScatteringStep const step{
            share * start.range,
            energy,
            end,
            start.lambda,
            tables.lambda(end),
            make_scattering_limits(tables.urban(), energy, start.range, start.lambda).least,
            thickness};
        auto const sample = [&](Rng& rng) {
          auto const [pick, u, unused1, unused2] = uniform4<double>(rng);
          return pick_law(tables.urban(), step, pick).sample(u);
        };
        Deflection const expected(test.material, step);
        EXPECT_TRUE(follows(sample, expected, 0, 2));
        ++(expected.wide ? wide_forms : main_forms);
        // The mean rests on rare large angles in a thin step, and is too high where no isotropic
        // part is left.
        if (expected.depth > 0.01 && expected.isotropic > 0) {
          EXPECT_TRUE(
              has_mean([&](Rng& rng) { return 1 - sample(rng); }, std::exp(-expected.depth)));
          ++exact_means;
        }
      }
    }
  }
  EXPECT_GE(std::min({main_forms, wide_forms, exact_means}), 5);
}

TEST(UrbanDeflection, PositronFactorFollowsItsThreeBranches) {
  for (double const z : {3.3, 82.0}) {
    auto const slow = [&](double beta) {
      return (0.994 - 0.00408 * z) * (1 - std::exp(-beta * (7.16 + 52.6 / z + 365 / (z * z))));
    };
    auto const fast = [&](double beta) {
      return 1 - 0.00447 * z + 0.00121 * z * std::exp(113 * (beta - 1));
    };
    for (auto const& [beta, h] : {std::pair{0.1, slow(0.1)},
                                  {0.7, (2 * slow(0.6) + fast(0.9)) / 3},
                                  {0.995, fast(0.995)}}) {
      EXPECT_NEAR(positron_thickness_factor(z, m / std::sqrt(1 - beta * beta) - m),
                  (1.41125 - 0.0186427 * z + 1.84035e-4 * z * z) * h, 1e-12);
    }
  }
}

TEST(UrbanDeflection, DisplacementLeansTowardsTheDeflection) {
  EXPECT_TRUE(follows([](Rng& rng) { return 2 * pi<> * displacement_azimuth(uniform(rng)); },
                      [](double psi) { return std::exp(-2.16 * std::abs(psi)); }, -pi<>, pi<>));
  EXPECT_DOUBLE_EQ(displacement_length<double>(5, 3, 4), 0.73 * 4);
  EXPECT_EQ(displacement_length<double>(1, 1 + 1e-15, 1e9), 0);
}

// The mean cosine after a path t is exp(-integral of dt / lambda), and the advance is its integral.
TEST(UrbanPath, AdvanceIsTheIntegralOfTheMeanCosine) {
  for (double const lambda : {0.3, 2.0, 1e7}) {
    for (double const slope : {0.0, 1e-5, 0.4, 1.0, -0.2}) {
      for (double const path : {1e-3, 0.2, 1.0}) {
        auto const mean_cos = [&](double t) {
          return std::exp(slope == 0 ? -t / lambda : std::log1p(-slope * t) / (slope * lambda));
        };
        double const expected = std::min(integral(mean_cos, 0, path), lambda);
        EXPECT_NEAR(PathConversion(lambda, slope).advance(path) / expected, 1, 1e-6)
            << lambda << ", " << slope << ", " << path;
      }
    }
  }
}

TEST(UrbanPath, CutShortInvertsTheAdvance) {
  for (double const lambda : {0.3, 2.0, 1e7}) {
    for (double const slope : {0.0, 1e-5, 0.4, 1.0}) {
      PathConversion const conversion(lambda, slope);
      for (double const path : {0.5 * nm, 1e-3, 0.2, 0.9}) {
        EXPECT_NEAR(conversion.path(conversion.advance(path), 1) / path, 1, 1e-7)
            << lambda << ", " << slope << ", " << path;
      }
      EXPECT_EQ(conversion.path(0, 1), 0);
      EXPECT_NEAR(conversion.path(conversion.advance(1), 1), 1, 1e-3);
    }
  }
  // A mean free path that grows along the step is inverted as if it were constant.
  EXPECT_DOUBLE_EQ(PathConversion(2, -0.2).path(0.5, 1), -2 * std::log(0.75));
}

TEST(UrbanPath, LimitsFollowTheirFormulas) {
  Material const iron = nist_material("G4_Fe");
  for (Particle const lepton : leptons) {
    UrbanParameters const urban = make_urban_parameters(iron, lepton);
    double const steps =
        lepton == Particle::electron ? 0.87 * std::cbrt(26 * 26) : 0.7 * std::sqrt(26);
    for (double const energy : {3 * keV, MeV, GeV}) {
      double const lambda = transport_mean_free_path(iron, lepton, energy);
      double const elastic =
          1e-3 * lambda /
          (2e-3 + 27.725 * energy / (1 + 0.203 * 26) + 6.152 * square(energy) / (1 + 0.111 * 26));
      auto const [cap, least] = make_scattering_limits(urban, energy, 0.05, lambda);
      EXPECT_NEAR(cap / (0.04 * std::max(0.05, lambda) * std::max(1.0, 0.75 + 0.25 * lambda / mm)),
                  1, 1e-6);
      EXPECT_NEAR(least / (elastic * steps * std::min(1.0, (1 + energy / (5 * keV)) / 2)), 1, 1e-6);
    }
    double const reach = 0.9628 - 0.084848 * std::sqrt(26) + 0.0043769 * 26;
    EXPECT_TRUE(deep_inside(urban, 0.1, 1, 1.001 * reach));
    EXPECT_FALSE(deep_inside(urban, 0.1, 1, 0.999 * reach));
    EXPECT_TRUE(deep_inside(urban, 0.009 * nm, 1, 0));
  }
}

TEST(UrbanPath, LimitIsNormalAboutTheCapOrTheSafety) {
  NormalTable const normal;
  ScatteringLimits const limits{.cap = 0.25, .least = 0.125};
  for (auto const& [safety, limit] : {std::pair{0.0, 0.25}, {1.0, 0.6}}) {
    auto const sample = [&, s = safety](Rng& rng) {
      return limit_path(normal, limits, 2, 10, s, uniform(rng));
    };
    auto const density = [l = limit](double path) {
      return normal_density((path - l) / (0.1 * (l - 0.125)));
    };
    EXPECT_TRUE(follows(sample, density, 0.125, 2));
  }
  EXPECT_EQ(limit_path(normal, limits, 0.25, 10, 0, 0.01), 0.25);
  EXPECT_EQ(limit_path(normal, limits, 0.2501, 10, 0, 0.99), 0.2501);
  EXPECT_EQ(limit_path(normal, limits, 2, 10, 11, 0.01), 2);
}

}  // namespace
}  // namespace shower
