#pragma once

#include "physics/lepton/fluctuations.hpp"
#include "physics/scattering/urban_deflection.hpp"
#include "transport/actions/loopers.hpp"

/// One step of an electron or a positron, in the order of Geant4's: limit the path, move, deflect,
/// displace, lose energy, then cross a boundary or pick an interaction.
namespace shower {

/// A track with less range than this may lose all of it in one step.
inline constexpr double final_range = 1 * units::mm;

/// The most that energy loss allows a step.
template<class Real = double>
HOST_DEVICE Real loss_limit(Same<Real> range) {
  auto const last = range <= Real(final_range);
  if (all(last)) return range;
  Real const tail = Real(0.8 * final_range) * (2 - Real(final_range) / range);
  return select(last, range, math::fma(Real(0.2), range, tail));
}

/// The safety in a site's volume. A pack asks only for the lanes that want it.
template<class Real, class Where>
HOST_DEVICE Real clearance_in(BasicWorld<Real> const& world, Where const& site, Vec3d point,
                              Real enough, bool /*wanted*/) {
  return clearance_at(world.geometry, site.volume, point, enough);
}

/// The physics of one step in matter, around a move that the caller makes. `Real` may be a `Pack`.
template<class Real, class Where = BasicSite<Real>>
class BasicChargedStep {
 public:
  using Mask = MaskFor<Real>;
  using Point = Vec3<DoubleFor<Real>>;
  using Next = WholeFor<Real, Action>;

  /// Plans the step. The track is not changed.
  HOST_DEVICE BasicChargedStep(BasicWorld<Real> const& world, Where const& site,
                               BasicTrack<Real> const& track)
      : world_(world),
        site_(site),
        tables_(site.tables(world, track.particle)),
        start_(tables_.at(track.energy)),
        stream_(track.stream),
        limits_(track.limits),
        path_(loss_limit<Real>(start_.range)),
        candidate_(track.paths < path_ * start_.bound) {
    if (any(candidate_)) path_ = select(candidate_, track.paths / start_.bound, path_);
    clearance_ = clearance_in(world, site, track.position,
                              Real(1.001) * (world.msc ? start_.range : path_), true);
    advance_ = path_;
    if (world.msc) plan_scattering(track);
  }

  /// A step in vacuum: a move, and nothing else.
  HOST_DEVICE BasicChargedStep(BasicWorld<Real> const& world, Where const& site, Particle lepton,
                               Real advance)
      : world_(world),
        site_(site),
        tables_(site.tables(world, lepton)),
        clearance_(0),
        advance_(advance) {}

  /// The length of the move.
  [[nodiscard]] HOST_DEVICE Real advance() const { return advance_; }
  [[nodiscard]] HOST_DEVICE Real clearance() const { return clearance_; }

  /// The safety at the end of a move, or as much of it as matters.
  [[nodiscard]] HOST_DEVICE Real end_clearance(Point end, Mask wanted = true) const {
    Real const left = clearance_ - advance_;
    Mask const known = !wanted || left > select(displaced_, Real(0.75) * path_, Real(0));
    if (all(known)) return left;
    return select(known, left, clearance_in(world_, site_, end, Real(1.001) * path_, !known));
  }

  /// Whether the safeties at the two ends of a free move show that it meets no boundary.
  [[nodiscard]] HOST_DEVICE Mask is_clear(Real end_clearance, Real sagitta) const {
    Real const least = math::min(clearance_, end_clearance);
    // The two balls cover the path; or the volume is convex, and holds the chord with room to
    // spare.
    Mask const covered = advance_ < clearance_ + end_clearance;
    return !(least <= 0) && (covered || (site_.volume.convex && least > sagitta));
  }

  /// Tells that the move ended early.
  HOST_DEVICE void cut_short(Real advance, Mask where = true) {
    Real const path = world_.msc
                          ? BasicPathConversion<Real>(start_.lambda, slope_).path(advance, path_)
                          : advance;
    path_ = select(where, path, path_);
    advance_ = select(where, advance, advance_);
    candidate_ = candidate_ && !where;
  }

  [[nodiscard]] HOST_DEVICE Real path() const { return path_; }

  /// Whether such steps would ever stop the track. In a very thin gas they would not.
  [[nodiscard]] HOST_DEVICE Mask uses_range() const { return path_ > Real(1e-6) * start_.range; }

  [[nodiscard]] HOST_DEVICE WholeFor<Real, std::uint64_t> stream() const { return stream_; }

  /// Scatters the track and takes its loss, which it returns. One that stops has no energy left.
  /// `end_clearance` is 0 on a boundary.
  HOST_DEVICE Real slow_down(BasicTrack<Real>& track, Real end_clearance) const {
    track.stream = stream_;
    track.limits = limits_;
    Mask const goes_on = !(path_ >= start_.range);
    Real loss = track.energy;
    if (any(goes_on)) {
      Real const linear_loss = path_ * start_.stopping_power;
      Real const slowed = tables_.energy_at(start_.range - path_);
      Mask const scatters = goes_on && path_ > Real(shortest_scattering_path);
      if (world_.msc && any(scatters)) {
        Real const energy = select(
            path_ > Real(0.05) * start_.range, slowed,
            select(path_ > Real(0.01) * start_.range, track.energy - linear_loss, track.energy));
        scatter(track, energy, end_clearance, scatters);
      }
      Real const mean = select(linear_loss > Real(0.01) * track.energy && slowed < track.energy,
                               track.energy - slowed, linear_loss);
      Real const drawn = fluctuate(track, select(goes_on, mean, Real(0)));
      loss = select(!goes_on || track.energy - drawn <= Real(tracking_cut), loss, drawn);
    }
    track.energy -= loss;
    return loss;
  }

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

 private:
  HOST_DEVICE void plan_scattering(BasicTrack<Real> const& track) {
    Real const range = start_.range;
    RngFor<Real> rng(world_.seed, track.group, stream_);
    bits_ = rng.next();
    displaced_ = !deep_inside(tables_.urban(), path_, range, clearance_);
    if (any(displaced_)) {
      Mask const unset = displaced_ && limits_.cap == 0;
      if (any(unset)) {
        auto const made =
            make_scattering_limits(tables_.urban(), track.energy, range, start_.lambda);
        limits_ = {select(unset, made.cap, limits_.cap), select(unset, made.least, limits_.least)};
      }
      Real const limited = limit_path(*world_.physics.normal, limits_, path_, range, clearance_,
                                      to_uniform<Real>(bits_[0]));
      candidate_ = candidate_ && (!displaced_ || limited == path_);
      path_ = select(displaced_, limited, path_);
    }
    Mask const slows = path_ >= Real(0.05) * range;
    if (any(slows)) {
      Real fall = 1;  // Of lambda, as a fraction, over `span`.
      Real span = range;
      Mask const fast = slows && track.energy >= electron_mass<Real> && path_ != range;
      if (any(fast)) {
        Real const left = math::max(range - path_, Real(0.01) * range);
        Real const energy = select(fast, tables_.energy_at(left), track.energy);
        fall = select(fast, start_.lambda - tables_.lambda(energy), fall);
        span = select(fast, start_.lambda * path_, span);
        // In a thin gas that product overflows a float.
        if constexpr (Single<Real>) {
          fall /= start_.lambda;
          span = path_;
        }
      }
      slope_ = fall / span;
      slope_ = select(!slows || math::abs(slope_ * path_) < Real(1e-6), Real(0), slope_);
    }
    advance_ = BasicPathConversion<Real>(start_.lambda, slope_).advance(path_);
  }

  HOST_DEVICE void scatter(BasicTrack<Real>& track, Real end_energy, Real end_clearance,
                           Mask where) const {
    Real thickness = 1;
    Mask const positron = track.particle == Particle::positron;
    if (any(positron)) {
      Real const middle = math::sqrt(track.energy * end_energy);
      thickness =
          select(positron, tables_.rates(middle).thickness_factor(LeptonGrid::fraction(middle)),
                 thickness);
    }
    BasicScatteringStep<Real> const step{
        path_,         track.energy, end_energy, start_.lambda, tables_.lambda(end_energy),
        limits_.least, thickness};
    auto const law = pick_law(tables_.urban(), step, to_uniform<Real>(bits_[1]));
    auto const angle = polar_angle<Real>(law.sample(to_uniform<Real>(bits_[2])));
    // The two azimuths take 16 bits each.
    Real const azimuth = to_uniform<Real>(bits_[3]);
    BasicFrame<Real> const frame(track.direction);
    track.direction =
        select(where, turned(track.direction, frame.across(azimuth), angle), track.direction);
    Real const length =
        math::min(displacement_length(path_, advance_, start_.lambda), Real(0.99) * end_clearance);
    Mask const shifts = where && displaced_ && length > Real(shortest_displacement);
    if (any(shifts)) {
      Real const offset = displacement_azimuth<Real>(to_uniform<Real>((bits_[3] << 16) | 0x8000));
      Point const way = vec3_cast<DoubleFor<Real>>(frame.across(azimuth + offset));
      track.position =
          select(shifts, along<DoubleFor<Real>>(track.position, length, way), track.position);
    }
  }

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

  BasicWorld<Real> const& world_;
  Where site_;
  decltype(site_.tables(world_, {})) tables_;
  LeptonStart<Real> start_{};
  WholeFor<Real, std::uint64_t> stream_{};
  LimitsFor<Real> limits_{};
  Real path_ = 0;
  Mask candidate_ = false;  ///< The step ends at a candidate for an interaction.
  Mask displaced_ = false;
  Real clearance_;
  Real advance_;
  Real slope_ = 0;
  typename RngFor<Real>::Block bits_{};
};

}  // namespace shower
