#pragma once

#include "physics/element.hpp"
#include "physics/lpm.hpp"

/// The bremsstrahlung spectrum above 1 GeV (Tsai, 1974), the same for both charges.
namespace shower {

/// What bremsstrahlung needs to know of a medium.
struct Radiator {
  double cut;         ///< Softer photons count as continuous loss.
  double dielectric;  ///< The square of the plasma energy over the electron's mass.
  double lpm_energy;

  /// kp^2: the medium suppresses photons softer than kp.
  [[nodiscard]] HOST_DEVICE double plasma_cut_squared(double energy) const {
    return dielectric * math::square(energy + electron_mass<>);
  }
};

/// k dsigma/dk in units of (16/3) alpha (Z r_e)^2, without the dielectric factor.
class RelativisticSpectrum {
 public:
  HOST_DEVICE RelativisticSpectrum(Element const& element, Radiator const& radiator, double energy)
      : element_(element),
        total_(energy + electron_mass<>),
        kp2_(radiator.plasma_cut_squared(energy)),
        lpm_energy_(radiator.lpm_energy),
        q1_(element.elastic - element.coulomb + element.inelastic / element.z),
        q2_((1 + 1 / element.z) * (1.0 / 12)),
        lpm_(total_ * total_ > math::square(lpm_energy_) * radiator.dielectric) {}

  HOST_DEVICE double operator()(double k) const {
    double const y = k / total_;
    return math::max(lpm_ ? with_lpm(k, y) : screened(k, y), 0.0);
  }

  [[nodiscard]] HOST_DEVICE double bound() const { return q1_ + q2_; }

 private:
  [[nodiscard]] HOST_DEVICE double screened(double k, double y) const {
    double const shape = 1 - y + 0.75 * y * y;
    if (element_.z < 5) return shape * q1_ + (1 - y) * q2_;
    double const a = 100 * electron_mass<> * y * element_.inverse_cbrt_z / (total_ - k);
    double const b = a * element_.inverse_cbrt_z;
    double const p1 = 16.863 - 2 * math::log(1 + 0.311877 * a * a) + 2.4 * math::exp(-0.9 * a) +
                      1.6 * math::exp(-1.5 * a);
    double const p3 = 24.34 - 2 * math::log(1 + 13.111641 * b * b) + 2.8 * math::exp(-8 * b) +
                      1.2 * math::exp(-29.2 * b);
    double const p2 = 2 / math::polynomial(a, 3, 19.5, 18);
    double const p4 = 2 / math::polynomial(b, 3, 120, 1200);
    double const third = element_.log_z * (1.0 / 3);
    return shape * (p1 / 4 - third - element_.coulomb + (p3 / 4 - 2 * third) / element_.z) +
           (1 - y) * (p2 + p4 / element_.z) / 8;
  }

  [[nodiscard]] HOST_DEVICE double with_lpm(double k, double y) const {
    double const log_s1 = 2 * (element_.log_z * (1.0 / 3) - 5.2157506428910745);  // ln 184.15
    double const s_prime = math::sqrt(y * lpm_energy_ / (8 * (total_ - k)));
    double const s = (1 + kp2_ / (k * k)) * s_prime / math::sqrt(stanev_xi(s_prime, log_s1));
    auto const [xi, g, phi] = suppression(s, math::clamp(1 + math::log(s) / log_s1, 1.0, 2.0));
    return xi * (y * y * g / 4 + (1 - y + y * y / 2) * phi) * q1_ + (1 - y) * q2_;
  }

  Element const& element_;
  double total_;
  double kp2_;
  double lpm_energy_;
  double q1_;
  double q2_;
  bool lpm_;
};

}  // namespace shower
