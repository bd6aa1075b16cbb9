#pragma once

#include "core/random.hpp"
#include "physics/element.hpp"
#include "physics/lpm.hpp"

/// Bethe-Heitler pair production with screening (Butcher and Messel, 1960; Tsai, 1974).
namespace shower {

inline constexpr double pair_threshold = 2 * electron_mass<>;
/// The cross section is a fit to Hubbell et al. (1980) below this, and an integral from it on.
inline constexpr double pair_fit_limit = 30 * units::GeV;

/// Per atom.
double pair_cross_section(Element const& element, double energy, double lpm_energy);

/// The distribution of the fraction e <= 1/2 of a photon's energy that one lepton takes, its mass
/// included. The density is 2 (1/2 - e)^2 g1 + g2.
class PairSharing {
 public:
  struct Weights {
    double g1;
    double g2;
  };

  HOST_DEVICE PairSharing(Element const& element, double energy, double lpm_energy) {
    double const inverse_energy = 1 / energy;
    screening_ = 136 * electron_mass<> * element.inverse_cbrt_z * inverse_energy;
    f_ = 8.0 / 3 * element.log_z + (energy > 50 * units::MeV ? 8 * element.coulomb : 0);
    lpm_scale_ = energy > 100 * units::GeV ? lpm_energy * inverse_energy / 8 : 0;
    log_s1_ = 2 * (element.log_z / 3 - 5.214935757608986);  // ln 184
    double const most_screening = math::exp((42.038 - f_) * (1 / 8.29)) - 0.958;
    lowest_ = math::max(electron_mass<> * inverse_energy,
                        (1 - math::sqrt(math::max(1 - 4 * screening_ / most_screening, 0.0))) / 2);
  }

  [[nodiscard]] HOST_DEVICE double lowest() const { return lowest_; }

  /// The screening functions H1 and H2, each less F/2.
  [[nodiscard]] HOST_DEVICE Weights screened(double e) const {
    double const d = screening_ / (e * (1 - e));
    if (d <= 1.4) {
      return {math::polynomial(d, 20.806, -3.190, 0.5710) - f_ / 2,
              math::polynomial(d, 20.234, -2.126, 0.0903) - f_ / 2};
    }
    double const h = 21.019 - 4.145 * math::log(d + 0.958) - f_ / 2;
    return {h, h};
  }

  [[nodiscard]] HOST_DEVICE Suppression suppressed(double e) const {
    if (lpm_scale_ == 0) return {};
    double const s_prime = math::sqrt(lpm_scale_ / (e * (1 - e)));
    double const xi = stanev_xi(s_prime, log_s1_);
    return suppression(s_prime / math::sqrt(xi), xi);
  }

  [[nodiscard]] HOST_DEVICE Weights weights(double e, Suppression s) const {
    auto const [h1, h2] = screened(e);
    return {s.xi * ((2 * s.phi + s.g) * h1 - s.g * h2),
            s.xi * ((s.phi + s.g / 2) * h1 + s.g * h2 / 2)};
  }

 private:
  double screening_;
  double f_;
  double lpm_scale_;
  double log_s1_;
  double lowest_;
};

/// The kinetic energy of the slower lepton.
HOST_DEVICE double sample_pair(Element const& element, double energy, double lpm_energy, Rng& rng) {
  EXPECT(energy >= pair_threshold);
  if (energy < 2 * units::MeV) return uniform4<double>(rng).a * (energy / 2 - electron_mass<>);
  PairSharing const sharing(element, energy, lpm_energy);
  double const width = 0.5 - sharing.lowest();
  auto const bound = sharing.weights(0.5, {});
  double const weight_wings = math::max(bound.g1 * width * width, 0.0);
  double const weight_flat = math::max(1.5 * bound.g2, 0.0);
  while (true) {
    auto const [pick, u, accept, unused] = uniform4<double>(rng);
    bool const wings = pick * (weight_wings + weight_flat) < weight_wings;
    double const e = 0.5 - width * (wings ? math::pow(u, 1.0 / 3) : u);
    auto const [g1, g2] = sharing.weights(e, sharing.suppressed(e));
    if (wings ? accept * bound.g1 <= g1 : accept * bound.g2 <= g2) {
      return math::max(e * energy - electron_mass<>, 0.0);
    }
  }
}

}  // namespace shower
