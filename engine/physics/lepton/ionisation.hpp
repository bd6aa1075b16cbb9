#pragma once

#include "physics/action_row.hpp"

/// Collisions with electrons: Moller and Bhabha scattering above the cut (Messel and Crawford,
/// 1970), and the Berger-Seltzer stopping power below it (ICRU Report 37).
namespace shower {

class InnerShells;
struct Material;

/// Of two electrons, the faster counts as the one that came in.
template<class Real = double>
HOST_DEVICE Real max_transfer(WholeFor<Real, Particle> lepton, Same<Real> energy) {
  return select(lepton == Particle::electron, energy / 2, energy);
}

double collision_stopping_power(Material const& material, InnerShells const& shells,
                                Particle lepton, double energy, double cut);

/// Per electron, for knock-on electrons above `cut`.
double ionisation_cross_section(Particle lepton, double energy, double cut);

/// x^2 times the density of the fraction x that an electron hands over.
template<class Real>
class MollerShape {
 public:
  HOST_DEVICE explicit MollerShape(Real gamma) : h((2 * gamma - 1) / (gamma * gamma)) {}

  HOST_DEVICE Real operator()(Real x) const {
    return 1 - h * x + x * x * (1 - h + (1 - h * (1 - x)) / math::square(1 - x));
  }
  [[nodiscard]] HOST_DEVICE Real bound() const { return (*this)(Real(0.5)); }

  Real h;
};

/// The same for a positron.
template<class Real>
class BhabhaShape {
 public:
  HOST_DEVICE explicit BhabhaShape(Real gamma) : beta2(1 - 1 / (gamma * gamma)) {
    Real const y = 1 / (gamma + 1);
    Real const c = 1 - 2 * y;
    b1 = 2 - y * y;
    b2 = c * (3 + y * y);
    b4 = c * c * c;
    b3 = b4 + c * c;
  }

  HOST_DEVICE Real operator()(Real x) const {
    return 1 + beta2 * x * math::polynomial(x, -b1, b2, -b3, b4);
  }
  HOST_DEVICE static Real bound() { return 1; }

  Real beta2;
  Real b1;
  Real b2;
  Real b3;
  Real b4;
};

template<class Real = double, class Shape>
HOST_DEVICE Real sample_fraction(Shape const& shape, Same<Real> low, Same<Real> high, Rng& rng) {
  Real const bound = shape.bound();
  while (true) {
    auto const [u, accept, unused1, unused2] = uniform4<Real>(rng);
    Real const x = low * high / math::lerp(low, high, u);
    if (accept * bound <= shape(x)) return x;
  }
}

/// The knock-on electron.
template<class Real = double>
HOST_DEVICE Emission<Real> sample_knock_on(Particle lepton, Same<Real> energy, Same<Real> cut,
                                           Rng& rng) {
  EXPECT(max_transfer<Real>(lepton, energy) > cut);
  Real const gamma = 1 + energy * (1 / electron_mass<Real>);
  Real const x = lepton == Particle::electron
                     ? sample_fraction<Real>(MollerShape<Real>(gamma), cut / energy, Real(0.5), rng)
                     : sample_fraction<Real>(BhabhaShape<Real>(gamma), cut / energy, Real(1), rng);
  Real const sin2 = 2 * electron_mass<Real> * (1 - x) / (x * energy + 2 * electron_mass<Real>);
  return {x * energy, sin2 / (1 + math::sqrt(1 - sin2))};
}

struct Ionisation {
  static constexpr ActionRow row{.name = "ionisation",
                                 .geant4_name = "eIoni",
                                 .takes = charged_particles,
                                 .makes = only(Particle::electron),
                                 .yields = {.charged = 2}};

  template<class At, class Real = typename At::Real>
  HOST_DEVICE static Action interact(At& at) {
    auto& track = at.track;
    // The tables can select an interaction a little below its threshold.
    Real const cut = at.medium().electron_cut;
    if (max_transfer<Real>(track.particle, track.energy) <= cut) return at.goes_on();
    auto const electron = sample_knock_on<Real>(track.particle, track.energy, cut, at.rng);
    auto const [azimuth, u, unused1, unused2] = uniform4<Real>(at.rng);
    auto const angle = polar_angle<Real>(electron.one_minus_cos);
    Vec3<Real> const across = at.across(azimuth);
    at.emit(Particle::electron, electron.energy, turned(track.direction, across, angle), u);
    track.direction =
        turned(track.direction, across,
               recoil_angle(momentum<Real>(track.energy), momentum<Real>(electron.energy), angle));
    track.energy = math::max(track.energy - electron.energy, Real(0));
    return at.goes_on();
  }
};

}  // namespace shower
