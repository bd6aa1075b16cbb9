#pragma once

#include "materials/atomic_data.hpp"
#include "physics/action_row.hpp"
#include "physics/choices.hpp"

/// Fluorescence and Auger electrons, by the transitions of EADL (Perkins et al., 1991). Their
/// energies are differences of the measured edges, and by default no range cut applies.
namespace shower {

/// A subshell of one of a run's elements.
struct alignas(16) AtomShell {
  float binding_energy;
  float momentum;  ///< Of its electrons, in m c: 1 / (2 J(0)), with J its Compton profile.
  std::uint32_t first_transition;  ///< Outcomes hold `Transition::first`, and above it `second`.
  std::uint16_t transition_count;
  std::uint16_t first_shell;  ///< Of its element.
};

struct AtomsView {
  AtomShell const* shells;
  Choice const* choices;
  RelaxationRule rule{};
};

/// Softer ones stay on the spot.
inline constexpr double softest_relaxation = 1 * units::keV;
/// A cascade starts with its hardest products. Any beyond these are of a few keV, and stay too.
inline constexpr Yields relaxation_yields{.charged = 3, .photons = 2};

/// Follows a vacancy outwards, and calls `emit(particle, energy, bits)` for each product, which
/// says whether that takes its energy away. The last three words of `bits` are unused. Returns the
/// rest of `energy`.
template<class Real, class Emit>
HOST_DEVICE Real follow_vacancy(AtomsView const& atoms, std::uint32_t vacancy, Real energy,
                                Rng& rng, Emit const& emit) {
  AtomShell shell = atoms.shells[vacancy];
  AtomShell const* const own = atoms.shells + shell.first_shell;
  std::uint64_t waiting = 0;  // The further vacancies, a byte each, the oldest lowest.
  int count = 0;
  auto const open = [&](std::uint32_t index) {
    if (own[index].transition_count != 0 && count < 8)
      waiting |= std::uint64_t{index} << 8 * count++;
    return own[index].binding_energy;
  };
  while (shell.transition_count != 0) {
    Rng::Block const bits = rng.next();
    std::uint32_t const outcome = choose(atoms.choices + shell.first_transition,
                                         shell.transition_count, to_uniform<Real>(bits[0]));
    bool const radiative = outcome >> 8 == Transition::radiative;
    if (!radiative && !atoms.rule.electrons) break;
    Real released = Real(shell.binding_energy) - open(outcome & 255);
    if (!radiative) released -= open(outcome >> 8);
    if (released > Real(softest_relaxation) && released <= energy &&
        emit(radiative ? Particle::photon : Particle::electron, released, bits)) {
      energy -= released;
    }
    if (count-- == 0) break;
    shell = own[waiting & 255];
    waiting >>= 8;
  }
  return energy;
}

/// Relaxes the atom of an interaction, and deposits what is then left of `energy`.
template<class At, class Real = typename At::Real>
HOST_DEVICE void relax(At& at, std::uint32_t vacancy, Real energy) {
  int electrons = relaxation_yields.charged;
  int photons = relaxation_yields.photons;
  Real held = 0;  // No electron with up to this energy needs a track.
  auto const emit = [&](Particle particle, Real released, Rng::Block const& bits) {
    RelaxationRule const rule = at.physics().atoms.rule;
    bool const is_electron = particle == Particle::electron;
    if (!rule.photons) return false;
    if (!rule.below_cuts &&
        (energy <= at.medium().radiator.cut ||
         released <= (is_electron ? at.medium().electron_cut : at.medium().radiator.cut))) {
      return false;
    }
    if (is_electron) {
      if (released > held && at.holds(released)) held = released;
      if (released <= held || electrons-- <= 0) {
        at.count(particle);
        return false;
      }
    } else if (photons-- <= 0) {
      return false;
    }
    at.emit(particle, released,
            isotropic_direction<Real>(to_uniform<Real>(bits[1]), to_uniform<Real>(bits[2])),
            to_uniform<Real>(bits[3]));
    return true;
  };
  at.deposit(follow_vacancy(at.physics().atoms, vacancy, energy, at.rng, emit));
}

}  // namespace shower
