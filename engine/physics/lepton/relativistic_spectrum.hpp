#pragma once

#include "physics/atom/element.hpp"
#include "physics/atom/lpm.hpp"

/// The bremsstrahlung spectrum above 1 GeV (Tsai, 1974), the same for both charges.
namespace shower {

/// What bremsstrahlung needs to know of a medium.
template<class Real>
struct BasicRadiator {
  Real cut;         ///< Softer photons count as continuous loss.
  Real dielectric;  ///< The square of the plasma energy over the electron's mass.
  Real lpm_energy;

  /// kp^2: the medium suppresses photons softer than kp.
  [[nodiscard]] HOST_DEVICE Real plasma_cut_squared(Real energy) const {
    return dielectric * math::square(energy + electron_mass<Real>);
  }
};
using Radiator = BasicRadiator<double>;

/// k dsigma/dk in units of (16/3) alpha (Z r_e)^2, without the dielectric factor.
template<class Real>
class RelativisticSpectrum {
 public:
  HOST_DEVICE RelativisticSpectrum(BasicElement<Real> const& element,
                                   BasicRadiator<Real> const& radiator, Real energy)
      : element_(element),
        total_(energy + electron_mass<Real>),
        kp2_(radiator.plasma_cut_squared(energy)),
        lpm_energy_(radiator.lpm_energy),
        q1_(element.elastic - element.coulomb + element.inelastic / element.z),
        q2_((1 + 1 / element.z) * Real(1.0 / 12)),
        lpm_(total_ * total_ > math::square(lpm_energy_) * radiator.dielectric) {}

  HOST_DEVICE Real operator()(Real k) const {
    Real const y = k / total_;
    return math::max(lpm_ ? with_lpm(k, y) : screened(k, y), Real(0));
  }

  [[nodiscard]] HOST_DEVICE Real bound() const { return q1_ + q2_; }

 private:
  [[nodiscard]] HOST_DEVICE Real screened(Real k, Real y) const {
    Real const shape = 1 - y + Real(0.75) * y * y;
    if (element_.z < 5) return shape * q1_ + (1 - y) * q2_;
    Real const a = 100 * electron_mass<Real> * y * element_.inverse_cbrt_z / (total_ - k);
    Real const b = a * element_.inverse_cbrt_z;
    Real const p1 = Real(16.863) - 2 * math::log(1 + Real(0.311877) * a * a) +
                    Real(2.4) * math::exp(-Real(0.9) * a) + Real(1.6) * math::exp(-Real(1.5) * a);
    Real const p3 = Real(24.34) - 2 * math::log(1 + Real(13.111641) * b * b) +
                    Real(2.8) * math::exp(-8 * b) + Real(1.2) * math::exp(-Real(29.2) * b);
    Real const p2 = 2 / math::polynomial(a, 3, 19.5, 18);
    Real const p4 = 2 / math::polynomial(b, 3, 120, 1200);
    Real const third = element_.log_z * Real(1.0 / 3);
    return shape * (p1 / 4 - third - element_.coulomb + (p3 / 4 - 2 * third) / element_.z) +
           (1 - y) * (p2 + p4 / element_.z) / 8;
  }

  [[nodiscard]] HOST_DEVICE Real with_lpm(Real k, Real y) const {
    Real const log_s1 =
        2 * (element_.log_z * Real(1.0 / 3) - Real(5.2157506428910745));  // ln 184.15
    Real const s_prime = math::sqrt(y * lpm_energy_ / (8 * (total_ - k)));
    Real const s = (1 + kp2_ / (k * k)) * s_prime / math::sqrt(stanev_xi<Real>(s_prime, log_s1));
    auto const [xi, g, phi] =
        suppression<Real>(s, math::clamp(1 + math::log(s) / log_s1, Real(1), Real(2)));
    return xi * (y * y * g / 4 + (1 - y + y * y / 2) * phi) * q1_ + (1 - y) * q2_;
  }

  BasicElement<Real> const& element_;
  Real total_;
  Real kp2_;
  Real lpm_energy_;
  Real q1_;
  Real q2_;
  bool lpm_;
};

}  // namespace shower
