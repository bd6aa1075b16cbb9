// The samplers of discrete interactions, against densities that are written out anew here.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "materials/atomic_data.hpp"
#include "physics/atom/tsai.hpp"
#include "physics/lepton/annihilation.hpp"
#include "physics/lepton/ionisation.hpp"
#include "physics/photon/compton.hpp"
#include "physics/photon/pair_production.hpp"
#include "physics/tests/media.hpp"
#include "physics/tests/statistics.hpp"

namespace shower {
namespace {

using namespace units;
using math::square;

constexpr double alpha = fine_structure<>;

double momentum_of(double energy) { return std::sqrt(energy * (energy + 2 * m)); }
double beta_of(double energy) { return momentum_of(energy) / (energy + m); }

/// The size of the difference of two momenta that have 1 - cos = w between them.
double difference(double a, double b, double w) { return std::sqrt(square(a - b) + 2 * a * b * w); }

TEST(Statistics, NoticeADensityThatIsTiltedByFivePercent) {
  EXPECT_TRUE(follows(
      uniform, [](double) { return 1; }, 0, 1));
  EXPECT_FALSE(follows(
      uniform, [](double x) { return 1 + 0.05 * (2 * x - 1); }, 0, 1));
  EXPECT_FALSE(follows(
      uniform, [](double) { return 1; }, 0, 0.999));
  EXPECT_FALSE(has_mean(uniform, 0.505));
}

TEST(Compton, FollowsKleinAndNishina) {
  for (double const energy : {0.2 * keV, 50 * keV, MeV, 100 * MeV, TeV}) {
    auto const kept = [&](double w) { return 1 / (1 + w * energy / m); };
    auto const density = [&](double w) {
      return square(kept(w)) * (kept(w) + 1 / kept(w) - w * (2 - w));
    };
    EXPECT_TRUE(
        follows([&](Rng& rng) { return sample_compton(energy, rng).one_minus_cos; }, density, 0, 2))
        << energy << " MeV";
    repeat(1000, [&](Rng& rng) {
      auto const [scattered, w] = sample_compton(energy, rng);
      EXPECT_NEAR(scattered / (energy * kept(w)), 1, 1e-9);
    });
  }
}

TEST(Rayleigh, FollowsThomsonTimesTheSquaredFormFactor) {
  for (int const z : {1, 8, 82}) {
    FormFactorTable const table = make_form_factor_table(z);
    for (double const energy : {0.1 * keV, 5 * keV, 60 * keV, 6 * MeV}) {
      auto const density = [&](double w) {
        return (1 + square(1 - w)) * square(form_factor(z, energy * std::sqrt(w / 2)));
      };
      EXPECT_TRUE(
          follows([&](Rng& rng) { return sample_rayleigh(table, energy, rng); }, density, 0, 2))
          << "Z = " << z << " at " << energy << " MeV";
    }
  }
}

TEST(Rayleigh, TheCrossSectionIsTheFormFactorsFarAboveTheEdges) {
  for (int const z : {1, 8, 29}) {
    double const energy = 200 * keV;
    auto const density = [&](double w) {
      return pi<> * square(electron_radius * form_factor(z, energy * std::sqrt(w / 2))) *
             (1 + square(1 - w));
    };
    EXPECT_NEAR(form_factor(z, 0.01 * eV), z, 1e-3);
    EXPECT_NEAR(rayleigh_cross_section(z, energy) / integral(density, 0, 2), 1, 0.02) << z;
  }
}

TEST(Photoelectric, AngleFollowsSauter) {
  for (double const energy : {keV, 100 * keV, MeV, 90 * MeV}) {
    double const gamma = 1 + energy / m;
    double const beta = beta_of(energy);
    auto const density = [&](double w) {
      double const doppler = 1 - beta * (1 - w);
      return w * (2 - w) / std::pow(doppler, 4) *
             (1 + gamma * (gamma - 1) * (gamma - 2) * doppler / 2);
    };
    EXPECT_TRUE(follows([&](Rng& rng) { return sample_sauter(energy, rng); }, density, 0, 2))
        << energy << " MeV";
  }
  repeat(1, [](Rng& rng) { EXPECT_EQ(sample_sauter(101 * MeV, rng), 0); });
}

TEST(Photoelectric, KShellOpensAtItsEdge) {
  TestMedium const lead(nist_material("G4_Pb"), 0.07, MeV);
  Subshell const& k_shell = photoelectric_subshells(82).front();
  for (double const factor : {1 - 1e-6, 1 + 1e-6, 5.0}) {
    double const energy = factor * k_shell.binding_energy;
    ShellShare const* const shells =
        lead.view.shells + photon_row(lead.view, lead.medium, energy).shells;
    EXPECT_TRUE(has_mean(
        [&](Rng& rng) { return sample_shell(shells, uniform(rng))->binding_energy > 80 * keV; },
        k_shell.cross_section(energy) / photoelectric_cross_section(82, energy),
        factor < 1 ? 0 : 0.005))
        << factor;
  }
}

/// Per electron and per unit of the fraction x handed over, in the forms of ICRU Report 37.
double knock_on_density(Particle lepton, double energy, double x) {
  double const gamma = 1 + energy / m;
  double const a = square((gamma - 1) / gamma);
  double const scale = 2 * pi<> * square(electron_radius) * m / (square(beta_of(energy)) * energy);
  if (lepton == Particle::electron) {
    return scale * (1 / square(x) + 1 / square(1 - x) + a -
                    (2 * gamma - 1) / (square(gamma) * x * (1 - x)));
  }
  double const g2 = square(gamma + 1);
  return scale * (1 / square(x) - a * (2 * g2 - 1) / ((square(gamma) - 1) * x) +
                  a / g2 * (3 * g2 + 1 - 2 * gamma * (gamma - 1) * x + square((gamma - 1) * x)));
}

TEST(Ionisation, FollowsMollerAndBhabha) {
  for (Particle const lepton : leptons) {
    for (auto const& [energy, cut] : {std::pair{3 * keV, keV},
                                      {MeV, 0.1 * MeV},
                                      {5 * MeV, MeV},
                                      {GeV, 100 * MeV},
                                      {TeV, keV}}) {
      SCOPED_TRACE(name_of(lepton) + " of " + std::to_string(energy) + " MeV");
      auto const density = [&, t = energy](double x) { return knock_on_density(lepton, t, x); };
      auto const sample = [&, t = energy, c = cut](Rng& rng) {
        return sample_knock_on(lepton, t, c, rng).energy / t;
      };
      double const highest = lepton == Particle::electron ? 0.5 : 1;
      EXPECT_TRUE(follows(sample, density, cut / energy, highest));
      EXPECT_NEAR(
          ionisation_cross_section(lepton, energy, cut) / integral(density, cut / energy, highest),
          1, 1e-5);
    }
  }
}

TEST(Ionisation, ConservesMomentum) {
  for (Particle const lepton : leptons) {
    for (double const energy : {3 * keV, MeV, GeV}) {
      repeat(1000, [&](Rng& rng) {
        auto const [given, w] = sample_knock_on(lepton, energy, energy / 50, rng);
        EXPECT_NEAR(difference(momentum_of(energy), momentum_of(given), w),
                    momentum_of(energy - given), 1e-9 * momentum_of(energy));
      });
    }
  }
}

TEST(Annihilation, FollowsHeitler) {
  for (double const energy : {keV, MeV, 100 * MeV, TeV}) {
    double const gamma = 1 + energy / m;
    double const total = energy + 2 * m;
    auto const density = [&](double e) {
      return pi<> * square(electron_radius) / ((gamma - 1) * e) *
             (1 - e + (2 * gamma - 1 / e) / square(gamma + 1));
    };
    double const lowest = (1 - momentum_of(energy) / total) / 2;
    EXPECT_TRUE(follows([&](Rng& rng) { return sample_annihilation(energy, rng).energy / total; },
                        density, lowest, 1 - lowest))
        << energy << " MeV";
    EXPECT_NEAR(annihilation_cross_section(energy) / integral(density, lowest, 1 - lowest), 1,
                1e-5);
    repeat(1000, [&](Rng& rng) {
      auto const [first, w] = sample_annihilation(energy, rng);
      EXPECT_NEAR(difference(momentum_of(energy), first, w), total - first, 1e-9 * total);
    });
  }
}

TEST(Tsai, FollowsUrbansFit) {
  for (double const energy : {0.0, MeV, 20 * MeV, TeV}) {
    double const gamma = 1 + energy / m;
    auto const sample = [&](Rng& rng) { return gamma * std::sqrt(2 * sample_tsai(energy, rng)); };
    auto const density = [](double v) {
      return v * (std::exp(-0.625 * v) + 27 * std::exp(-1.875 * v));
    };
    EXPECT_TRUE(follows(sample, density, 0, 2 * gamma)) << energy << " MeV";
  }
}

/// Migdal's G and phi in Stanev's approximation.
std::pair<double, double> migdal(double s) {
  double const phi = s >= 1.55 ? 1 - 0.01190476 / std::pow(s, 4)
                               : 1 - std::exp(-6 * s * (1 + (3 - pi<>)*s) +
                                              s * s * s / (0.623 + s * (0.796 + 0.658 * s)));
  double const psi =
      1 - std::exp(-4 * s - 8 * s * s / (1 + s * (3.936 + s * (4.97 + s * (-0.05 + 7.5 * s)))));
  double const middle =
      std::tanh(-0.160723 + s * (3.755030 + s * (-1.798138 + s * (0.672827 - 0.120772 * s))));
  return {s < 0.415827 ? 3 * psi - 2 * phi
          : s < 1.9156 ? middle
                       : 1 - 0.0230655 / std::pow(s, 4),
          phi};
}

/// xi G and xi phi, from nodes 0.05 apart as in Geant4.
std::pair<double, double> suppressed(double s, double xi) {
  auto [g, phi] = migdal(s);
  if (s < 2) {
    double const node = std::floor(s / 0.05) * 0.05;
    g = std::lerp(migdal(node).first, migdal(node + 0.05).first, (s - node) / 0.05);
    phi = std::lerp(migdal(node).second, migdal(node + 0.05).second, (s - node) / 0.05);
  }
  if (s > 0.57 || xi * phi > 1) xi = 1 / phi;
  return {xi * g, xi * phi};
}

double explicit_xi(double s_prime, double s1) {
  if (s_prime <= std::sqrt(2) * s1) return 2;
  if (s_prime > 1) return 1;
  double const l = std::log(std::sqrt(2) * s1);
  double const h = std::log(s_prime) / l;
  return 1 + h - 0.08 * (1 - h) * (1 - square(1 - h)) / l;
}

double lpm_energy_of(Material const& material) {
  return material.radiation_length * alpha * m * m / (4 * pi<> * hbar_c);
}

TEST(Lpm, EnergyIsKleins) { EXPECT_NEAR(lpm_energy(1 * cm), 7.7 * TeV, 0.05 * TeV); }

/// Bethe and Heitler's density of the fraction e, in the usual form, not the sampler's.
double pair_density(Material const& material, double k, double e) {
  int const z = material.elements[0].z;
  double const d = 136 * m / (std::cbrt(z) * k * e * (1 - e));
  double const f = 8 * (std::log(z) / 3 + (k > 50 * MeV ? coulomb_correction(z) : 0));
  double const far = 21.019 - 4.145 * std::log(d + 0.958);
  double const h1 = d > 1.4 ? far : 20.806 - 3.190 * d + 0.5710 * d * d;
  double const h2 = d > 1.4 ? far : 20.234 - 2.126 * d + 0.0903 * d * d;
  double const s_prime = std::sqrt(lpm_energy_of(material) / (8 * k * e * (1 - e)));
  double const xi = explicit_xi(s_prime, square(std::cbrt(z) / 184));
  auto const [g, phi] =
      k > 100 * GeV ? suppressed(s_prime / std::sqrt(xi), xi) : std::pair{1.0, 1.0};
  return std::max((square(e) + square(1 - e)) * (2 * phi + g) * (h1 - f / 2) +
                      2 * e * (1 - e) * g * (h2 - f / 2),
                  0.0);
}

TEST(PairProduction, FollowsBetheAndHeitler) {
  for (char const* const name : {"G4_lH2", "G4_Si", "G4_Pb"}) {
    Material const material = nist_material(name);
    Element const element = make_element(material.elements[0].z);
    // Suppression is strong only beyond the engine's energies, at 100 TeV.
    for (double const k : {1.5 * MeV, 2.1 * MeV, 10 * MeV, 60 * MeV, 10 * GeV, TeV, 100 * TeV}) {
      auto const sample = [&](Rng& rng) {
        return (sample_pair(element, k, lpm_energy(material.radiation_length), rng) + m) / k;
      };
      auto const density = [&](double e) { return k < 2 * MeV ? 1 : pair_density(material, k, e); };
      EXPECT_TRUE(follows(sample, density, m / k, 0.5)) << name << ", " << k << " MeV";
    }
  }
}

TEST(PairProduction, CrossSectionIsSuppressedAsTheSpectrumIs) {
  Material const lead = nist_material("G4_Pb");
  auto const ratio = [&](double k) {
    return pair_cross_section(make_element(82), k, lpm_energy(lead.radiation_length)) /
           integral([&](double e) { return pair_density(lead, k, e); }, m / k, 0.5);
  };
  for (double const k : {TeV, 100 * TeV}) EXPECT_NEAR(ratio(k) / ratio(100 * GeV), 1, 0.002) << k;
}

/// dsigma/dk of bremsstrahlung in a material of one element.
class Spectrum {
 public:
  Spectrum(Material const& material, Particle lepton, double energy)
      : material_(material), lepton_(lepton), energy_(energy), z_(material.elements[0].z) {}

  double operator()(double k) const {
    return square(z_) * (energy_ <= GeV ? tabulated(k) : analytic(k)) / (k * dielectric(k));
  }

  [[nodiscard]] bool has_lpm() const {
    return dielectric(square(energy_ + m) / lpm_energy_of(material_)) < 2;
  }

 private:
  [[nodiscard]] double dielectric(double k) const {
    double const plasma2 = 4 * pi<> * material_.electron_density * electron_radius * square(hbar_c);
    return 1 + plasma2 * square((energy_ + m) / (m * k));
  }

  [[nodiscard]] double tabulated(double k) const {
    auto const [energies, fractions, chi] = bremsstrahlung_data(z_);
    std::size_t row = 0;
    while (energies[row + 1] < energy_) ++row;
    std::size_t column = 0;
    while (fractions[column + 1] < k / energy_) ++column;
    double const across =
        (k / energy_ - fractions[column]) / (fractions[column + 1] - fractions[column]);
    double const down =
        std::log(energy_ / energies[row]) / std::log(energies[row + 1] / energies[row]);
    auto const corner = chi.subspan(row * fractions.size() + column);
    auto const below = corner.subspan(fractions.size());
    double const value = std::lerp(std::lerp(corner[0], corner[1], across),
                                   std::lerp(below[0], below[1], across), down) *
                         1e-3 * barn / square(beta_of(energy_));
    if (lepton_ == Particle::electron) return value;
    return value *
           std::exp(2 * pi<> * alpha * z_ * (1 / beta_of(energy_) - 1 / beta_of(energy_ - k)));
  }

  [[nodiscard]] double analytic(double k) const {
    double const total = energy_ + m;
    double const y = k / total;
    double const z = z_;
    double const fc = coulomb_correction(z_);
    double const q1 =
        z_ == 1 ? 5.3104 - fc + 5.9173
                : std::log(184.15 / std::cbrt(z)) - fc + std::log(1194 / std::cbrt(z * z)) / z;
    double const q2 = (1 + 1 / z) / 12;
    double const shape = 1 - y + 0.75 * y * y;
    double q = shape * q1 + (1 - y) * q2;
    if (has_lpm()) {
      double const s1 = square(std::cbrt(z) / 184.15);
      double const s_prime = std::sqrt(y * lpm_energy_of(material_) / (8 * (1 - y) * total));
      double const s = dielectric(k) * s_prime / std::sqrt(explicit_xi(s_prime, s1));
      auto const [g, phi] = suppressed(s, s <= s1  ? 2
                                          : s <= 1 ? 1 + std::log(s) / std::log(s1)
                                                   : 1);
      q = (y * y * g + 2 * (1 + square(1 - y)) * phi) / 4 * q1 + (1 - y) * q2;
    } else if (z_ >= 5) {
      double const a = 100 * m * y / ((total - k) * std::cbrt(z));
      double const b = a / std::cbrt(z);
      double const p1 = 16.863 - 2 * std::log1p(0.311877 * a * a) + 2.4 * std::exp(-0.9 * a) +
                        1.6 * std::exp(-1.5 * a);
      double const p3 = 24.34 - 2 * std::log1p(13.111641 * b * b) + 2.8 * std::exp(-8 * b) +
                        1.2 * std::exp(-29.2 * b);
      q = shape * (p1 / 4 - std::log(z) / 3 - fc + (p3 / 4 - 2 * std::log(z) / 3) / z) +
          (1 - y) / 4 * (1 / (3 + 19.5 * a + 18 * a * a) + 1 / (z * (3 + 120 * b + 1200 * b * b)));
    }
    return 16.0 / 3 * alpha * square(electron_radius) * std::max(q, 0.0);
  }

  Material const& material_;
  Particle lepton_;
  double energy_;
  int z_;
};

void expect_spectrum(Material const& material, Particle lepton, double energy, double cut) {
  SCOPED_TRACE(material.name + ", " + name_of(lepton) + " of " + std::to_string(energy) + " MeV");
  Element const element = make_element(material.elements[0].z);
  SeltzerBergerTable const table = make_seltzer_berger_table(material.elements[0].z);
  Radiator const radiator = make_radiator(material, cut);
  RadiatingAtom const atom{element, table, radiator};
  Spectrum const spectrum(material, lepton, energy);
  EXPECT_TRUE(follows([&](Rng& rng) { return sample_bremsstrahlung(atom, lepton, energy, rng); },
                      spectrum, cut, energy));
  EXPECT_NEAR(bremsstrahlung_cross_section(atom, lepton, energy) / integral(spectrum, cut, energy),
              1, 0.005);
}

TEST(Bremsstrahlung, FollowsSeltzerAndBerger) {
  for (char const* const name : {"G4_lH2", "G4_Pb"}) {
    for (Particle const lepton : leptons) {
      for (auto const& [energy, cut] :
           {std::pair{13 * keV, keV}, {0.7 * MeV, 0.1 * MeV}, {35 * MeV, 5 * MeV}, {GeV, keV}}) {
        expect_spectrum(nist_material(name), lepton, energy, cut);
      }
    }
  }
}

TEST(Bremsstrahlung, FollowsTsaiWithoutLpm) {
  for (char const* const name : {"G4_lH2", "G4_Si"}) {
    Material const material = nist_material(name);
    ASSERT_FALSE(Spectrum(material, Particle::electron, 1.1 * GeV).has_lpm());
    for (double const cut : {keV, 800 * MeV})
      expect_spectrum(material, Particle::electron, 1.1 * GeV, cut);
  }
}

TEST(Bremsstrahlung, FollowsMigdalWithLpm) {
  Material const lead = nist_material("G4_Pb");
  for (double const energy : {1.1 * GeV, 25 * GeV, TeV}) {
    ASSERT_TRUE(Spectrum(lead, Particle::electron, energy).has_lpm());
    expect_spectrum(lead, Particle::electron, energy, 0.1 * MeV);
  }
  expect_spectrum(nist_material("G4_lH2"), Particle::positron, TeV, keV);
}

TEST(Bremsstrahlung, GivesNoPhotonWhereTheSpectrumIsEmpty) {
  Element const element = make_element(82);
  SeltzerBergerTable const table = make_seltzer_berger_table(82);
  Radiator const radiator = make_radiator(nist_material("G4_Pb"), 0.1 * MeV);
  RadiatingAtom const atom{element, table, radiator};
  repeat(1, [&](Rng& rng) {
    EXPECT_EQ(sample_bremsstrahlung(atom, Particle::electron, 0.099 * MeV, rng), 0);
    EXPECT_EQ(sample_bremsstrahlung(atom, Particle::electron, 0.1 * MeV, rng), 0);
    EXPECT_GE(sample_bremsstrahlung(atom, Particle::electron, 0.101 * MeV, rng), 0.1 * MeV);
    EXPECT_EQ(sample_bremsstrahlung(atom, Particle::positron, 0.101 * MeV, rng), 0);
  });
}

Vec3d random_direction(Rng& rng) {
  auto const [u, turns, unused1, unused2] = uniform4<double>(rng);
  return isotropic_direction(u, turns);
}

TEST(Kinematics, DirectionsAreIsotropic) {
  for (Vec3d const axis : {Vec3d{1, 0, 0}, Vec3d{0, 1, 0}, Vec3d{0, 0, 1}, unit(Vec3d{1, -2, 3})}) {
    EXPECT_TRUE(follows([&](Rng& rng) { return dot(axis, random_direction(rng)); },
                        [](double) { return 1; }, -1, 1));
  }
}

TEST(Kinematics, TurnsByTheAngleAboutAnyDirection) {
  std::vector<Vec3d> directions{
      {0, 0, 1}, {0, 0, -1}, {1, 0, 0}, {0, 1, -0.0}, unit(Vec3d{1e-9, 0, -1})};
  repeat(200, [&](Rng& rng) { directions.push_back(random_direction(rng)); });
  for (Vec3d const direction : directions) {
    Frame const frame(direction);
    EXPECT_NEAR(dot(frame.across(0.2), frame.across(0.5)), std::cos(0.3 * 2 * pi<>), 1e-14);
    for (double const w : {1e-14, 1e-3, 1.2, 2.0}) {
      Vec3d const result = turned(direction, frame.across(0.37), polar_angle(w));
      EXPECT_NEAR(norm(result), 1, 1e-15);
      EXPECT_NEAR(norm(result - direction), std::sqrt(2 * w), 1e-14);
    }
  }
}

TEST(Kinematics, RecoilTakesTheRemainingMomentum) {
  repeat(1000, [](Rng& rng) {
    Vec3d const direction = random_direction(rng);
    auto const [turns, u, emitted, unused] = uniform4<double>(rng);
    Vec3d const across = Frame(direction).across(turns);
    Angle const angle = polar_angle(2 * u);
    Vec3d const expected = unit(0.5 * direction - emitted * turned(direction, across, angle));
    EXPECT_LT(norm(turned(direction, across, recoil_angle(0.5, emitted, angle)) - expected), 1e-12);
  });
  EXPECT_EQ(recoil_angle(1, 1, polar_angle(0)).cos, 1);
}

}  // namespace
}  // namespace shower
