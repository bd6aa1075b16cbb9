#pragma once

#include "physics/action_row.hpp"
#include "physics/atom/element.hpp"
#include "physics/atom/lpm.hpp"
#include "physics/atom/tsai.hpp"

/// Bethe-Heitler pair production with screening (Butcher and Messel, 1960; Tsai, 1974).
namespace shower {

inline constexpr double pair_threshold = 2 * electron_mass<>;
/// The cross section is a fit to Hubbell et al. (1980) below this, and an integral from it on.
inline constexpr double pair_fit_limit = 30 * units::GeV;

/// Per atom.
double pair_cross_section(Element const& element, double energy, double lpm_energy);

/// The distribution of the fraction e <= 1/2 of a photon's energy that one lepton takes, its mass
/// included. The density is 2 (1/2 - e)^2 g1 + g2.
template<class Real>
class PairSharing {
 public:
  struct Weights {
    Real g1;
    Real g2;
  };

  HOST_DEVICE PairSharing(BasicElement<Real> const& element, Real energy, Real lpm_energy) {
    Real const inverse_energy = 1 / energy;
    screening_ = 136 * electron_mass<Real> * element.inverse_cbrt_z * inverse_energy;
    f_ = Real(8.0 / 3) * element.log_z + (energy > Real(50 * units::MeV) ? 8 * element.coulomb : 0);
    lpm_scale_ = energy > Real(100 * units::GeV) ? lpm_energy * inverse_energy / 8 : 0;
    log_s1_ = 2 * (element.log_z / 3 - Real(5.214935757608986));  // ln 184
    Real const most_screening = math::exp((Real(42.038) - f_) * Real(1 / 8.29)) - Real(0.958);
    lowest_ =
        math::max(electron_mass<Real> * inverse_energy,
                  (1 - math::sqrt(math::max(1 - 4 * screening_ / most_screening, Real(0)))) / 2);
  }

  [[nodiscard]] HOST_DEVICE Real lowest() const { return lowest_; }

  /// The screening functions H1 and H2, each less F/2.
  [[nodiscard]] HOST_DEVICE Weights screened(Real e) const {
    Real const d = screening_ / (e * (1 - e));
    if (d <= Real(1.4)) {
      return {math::polynomial(d, 20.806, -3.190, 0.5710) - f_ / 2,
              math::polynomial(d, 20.234, -2.126, 0.0903) - f_ / 2};
    }
    Real const h = Real(21.019) - Real(4.145) * math::log(d + Real(0.958)) - f_ / 2;
    return {h, h};
  }

  [[nodiscard]] HOST_DEVICE Suppression<Real> suppressed(Real e) const {
    if (lpm_scale_ == 0) return {};
    Real const s_prime = math::sqrt(lpm_scale_ / (e * (1 - e)));
    Real const xi = stanev_xi<Real>(s_prime, log_s1_);
    return suppression<Real>(s_prime / math::sqrt(xi), xi);
  }

  [[nodiscard]] HOST_DEVICE Weights weights(Real e, Suppression<Real> s) const {
    auto const [h1, h2] = screened(e);
    return {s.xi * ((2 * s.phi + s.g) * h1 - s.g * h2),
            s.xi * ((s.phi + s.g / 2) * h1 + s.g * h2 / 2)};
  }

 private:
  Real screening_;
  Real f_;
  Real lpm_scale_;
  Real log_s1_;
  Real lowest_;
};

/// The kinetic energy of the slower lepton.
template<class Real = double>
HOST_DEVICE Real sample_pair(BasicElement<Real> const& element, Same<Real> energy,
                             Same<Real> lpm_energy, Rng& rng) {
  EXPECT(energy >= Real(pair_threshold));
  if (energy < Real(2 * units::MeV))
    return uniform4<Real>(rng).a * (energy / 2 - electron_mass<Real>);
  PairSharing<Real> const sharing(element, energy, lpm_energy);
  Real const width = Real(0.5) - sharing.lowest();
  auto const bound = sharing.weights(Real(0.5), {});
  Real const weight_wings = math::max(bound.g1 * width * width, Real(0));
  Real const weight_flat = math::max(Real(1.5) * bound.g2, Real(0));
  while (true) {
    auto const [pick, u, accept, unused] = uniform4<Real>(rng);
    bool const wings = pick * (weight_wings + weight_flat) < weight_wings;
    Real const e = Real(0.5) - width * (wings ? math::pow(u, Real(1.0 / 3)) : u);
    auto const [g1, g2] = sharing.weights(e, sharing.suppressed(e));
    if (wings ? accept * bound.g1 <= g1 : accept * bound.g2 <= g2) {
      return math::max(e * energy - electron_mass<Real>, Real(0));
    }
  }
}

struct PairProduction {
  static constexpr ActionRow row{.name = "pair_production",
                                 .geant4_name = "conv",
                                 .takes = only(Particle::photon),
                                 .makes = charged_particles,
                                 .yields = {.charged = 2}};

  template<class At, class Real = typename At::Real>
  HOST_DEVICE static Action interact(At& at) {
    auto& track = at.track;
    Real const available = track.energy - Real(pair_threshold);
    auto const [pick, azimuth, u_electron, u_positron] = uniform4<Real>(at.rng);
    Real const slower = sample_pair(at.physics().elements[at.pick_element(pick)], track.energy,
                                    at.medium().radiator.lpm_energy, at.rng);
    Real const energy = uniform4<Real>(at.rng).a < Real(0.5) ? slower : available - slower;
    Vec3<Real> const across = at.across(azimuth);
    auto const first = polar_angle<Real>(sample_tsai<Real>(energy, at.rng));
    at.emit(Particle::electron, energy, turned(track.direction, across, first), u_electron);
    auto const second = polar_angle<Real>(sample_tsai<Real>(available - energy, at.rng));
    return at.becomes(Particle::positron, available - energy,
                      turned(track.direction, -across, second), u_positron);
  }
};

}  // namespace shower
