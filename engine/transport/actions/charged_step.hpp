#pragma once

#include "physics/lepton/fluctuations.hpp"
#include "transport/actions/loopers.hpp"

/// One step of an electron or a positron: limit the path, move, deflect, lose energy, then cross a
/// boundary or pick an interaction. Each list derives its own limits and its scattering from this.
namespace shower {

/// The safety in a site's volume. A pack asks only for the lanes that want it.
template<class Real, class Where>
HOST_DEVICE Real clearance_in(BasicWorld<Real> const& world, Where const& site, Vec3d point,
                              Real enough, bool /*wanted*/) {
  return clearance_at(world.geometry, site.volume, point, enough);
}

/// The physics of one step in matter, around a move that the caller makes. `Real` may be a `Pack`.
template<class Real, class Where>
class ChargedStep {
 public:
  using Mask = MaskFor<Real>;
  using Point = Vec3<DoubleFor<Real>>;
  using Next = WholeFor<Real, Action>;

  /// A step in vacuum: a move, and nothing else.
  HOST_DEVICE ChargedStep(BasicWorld<Real> const& world, Where const& site, Particle lepton,
                          Real advance)
      : world_(world), site_(site), tables_(site.tables(world, lepton)), advance_(advance) {}

  /// The length of the move.
  [[nodiscard]] HOST_DEVICE Real advance() const { return advance_; }
  [[nodiscard]] HOST_DEVICE Real clearance() const { return clearance_; }

  /// Whether the safeties at the two ends of a free move show that it meets no boundary.
  [[nodiscard]] HOST_DEVICE Mask is_clear(Real end_clearance, Real sagitta) const {
    Real const least = math::min(clearance_, end_clearance);
    Real const both = clearance_ + end_clearance;
    // The two balls cover the path. Or the volume is convex, so that the safety along the chord is
    // above a line, and that is above the parabola within which the arc stays.
    return !(least <= 0) &&
           (advance_ < both || (site_.volume.convex && both + 2 * least > 4 * sagitta));
  }

  [[nodiscard]] HOST_DEVICE Real path() const { return path_; }

  /// Whether such steps would ever stop the track. In a very thin gas they would not.
  [[nodiscard]] HOST_DEVICE Mask uses_range() const { return path_ > Real(1e-6) * start_.range; }

  [[nodiscard]] HOST_DEVICE WholeFor<Real, std::uint64_t> stream() const { return stream_; }

  /// What the track needs after `slow_down`.
  HOST_DEVICE Next next_action(BasicTrack<Real>& track) const {
    FirstResult<Real, Next> next;
    Mask const stopped = track.energy == 0;
    Next const at_rest =
        select(track.particle == Particle::positron, action_of<Annihilation>(), Action::none);
    if (next.settle(stopped, at_rest)) return next.value();
    Mask const thinned = candidate_ && !stopped;
    if (any(thinned) && next.settle(thinned, thin(track, thinned))) return next.value();
    track.paths = select(stopped || thinned, track.paths,
                         math::max(math::fma(-path_, start_.bound, track.paths), Real(0)));
    return next.otherwise(Action::charged_interior);
  }

 protected:
  /// Leaves the plan to the derived class.
  HOST_DEVICE ChargedStep(BasicWorld<Real> const& world, Where const& site,
                          BasicTrack<Real> const& track)
      : world_(world),
        site_(site),
        tables_(site.tables(world, track.particle)),
        start_(tables_.at(track.energy)),
        stream_(track.stream),
        limits_(track.limits) {}

  /// The safety at the end of a move. If the start's leaves more than `enough`, it is that.
  [[nodiscard]] HOST_DEVICE Real clearance_after(Point end, Real enough, Mask wanted) const {
    Real const left = clearance_ - advance_;
    Mask const known = !wanted || left > enough;
    if (all(known)) return left;
    return select(known, left, clearance_in(world_, site_, end, Real(1.001) * path_, !known));
  }

  /// Takes the step's loss, which it returns. One that stops has no energy left. First it calls
  /// `scatter(goes_on, linear_loss, slowed)`, the last being the energy after the mean loss.
  template<class Scatter>
  HOST_DEVICE Real lose_energy(BasicTrack<Real>& track, Scatter const& scatter) const {
    track.stream = stream_;
    track.limits = limits_;
    Mask const goes_on = !(path_ >= start_.range);
    Real loss = track.energy;
    if (any(goes_on)) {
      Real const linear_loss = path_ * start_.stopping_power;
      Real const slowed = tables_.energy_at(start_.range - path_);
      scatter(goes_on, linear_loss, slowed);
      Real const mean = select(linear_loss > Real(0.01) * track.energy && slowed < track.energy,
                               track.energy - slowed, linear_loss);
      Real const drawn = fluctuate(track, select(goes_on, mean, Real(0)));
      loss = select(!goes_on || track.energy - drawn <= Real(tracking_cut), loss, drawn);
    }
    track.energy -= loss;
    return loss;
  }

  BasicWorld<Real> const& world_;
  Where site_;
  decltype(site_.tables(world_, {})) tables_;
  LeptonStart<Real> start_{};
  WholeFor<Real, std::uint64_t> stream_{};
  LimitsFor<Real> limits_{};
  Real path_ = 0;
  Mask candidate_ = false;  ///< The step ends at a candidate for an interaction.
  Real clearance_ = 0;
  Real advance_ = 0;

 private:
  HOST_DEVICE Real fluctuate(BasicTrack<Real>& track, Real mean) const {
    if (!world_.fluctuations) return mean;
    RngFor<Real> rng(world_.seed, track.group, track.stream);
    Real const hardest =
        math::min(site_.medium.electron_cut, max_transfer<Real>(track.particle, track.energy));
    return sample_loss(*world_.physics.normal, mean, hardest, site_.medium.excitation_energy, rng);
  }

  /// Accepts a candidate with the cross sections at the end of the step, over their bound.
  HOST_DEVICE Next thin(BasicTrack<Real>& track, Mask where) const {
    RngFor<Real> rng(world_.seed, track.group, track.stream);
    auto const [pick, next, unused1, unused2] = uniform4<Real>(rng, where);
    track.paths = select(where, exponential_deviate<Real>(next), track.paths);
    // A lane that has stopped must still read within the tables.
    Real const energy = select(where, track.energy, Real(tracking_cut));
    auto const& rates = tables_.rates(energy);
    Real const f = LeptonGrid::fraction(energy);
    Real const place = pick * tables_.as_tabulated(start_.bound);
    FirstResult<Real, Next> action;
    if (action.settle(place < rates.bremsstrahlung(f), action_of<Bremsstrahlung>()) ||
        action.settle(place < rates.ionisation(f), action_of<Ionisation>()) ||
        action.settle(place < rates.annihilation(f), action_of<Annihilation>())) {
      return action.value();
    }
    settle_further(action, place, energy);
    return action.otherwise(Action::charged_interior);
  }

  template<int Index = 0>
  HOST_DEVICE void settle_further(FirstResult<Real, Next>& action, Real place, Real energy) const {
    if constexpr (Index < further_count) {
      constexpr auto process = static_cast<Action>(first_further + Index);
      if constexpr (!is_for_photons(process)) {
        if (world_.physics.further[Index].lines != nullptr) {
          Real const rate = tables_.further(Index, energy)(LeptonGrid::fraction(energy));
          action.settle(place < rate, Next(process));
        }
      }
      settle_further<Index + 1>(action, place, energy);
    }
  }
};

}  // namespace shower
