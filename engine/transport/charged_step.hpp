#pragma once

#include "core/lanes.hpp"
#include "physics/fluctuations.hpp"
#include "physics/ionisation.hpp"
#include "physics/urban_deflection.hpp"
#include "transport/motion.hpp"

/// One step of an electron or a positron, in the order of Geant4's: limit the path, move, deflect,
/// displace, lose energy, then cross a boundary or pick an interaction.
namespace shower {

/// A track with less range than this may lose all of it in one step.
inline constexpr double final_range = 1 * units::mm;

/// The most that energy loss allows a step.
template<class Real = double>
HOST_DEVICE Real loss_limit(Same<Real> range) {
  if (range <= Real(final_range)) return range;
  return math::fma(Real(0.2), range, Real(0.8 * final_range) * (2 - Real(final_range) / range));
}

/// Deposits what a lepton has left.
template<class Sink, class Real>
HOST_DEVICE Action stop_at(BasicTrack<Real>& track, std::uint32_t volume, Vec3d spot, Sink& sink) {
  deposit_at(sink, track, volume, track.energy, spot);
  track.energy = 0;
  return track.particle == Particle::positron ? Action::annihilation : Action::none;
}

template<class Sink, class Real>
HOST_DEVICE Action stop(BasicTrack<Real>& track, std::uint32_t volume, Sink& sink) {
  return stop_at(track, volume, track.position, sink);
}

/// The physics of one step in matter, around a move that the caller makes.
template<class Real, class Where = BasicSite<Real>>
class BasicChargedStep {
 public:
  /// Plans the step. The track is not changed.
  HOST_DEVICE BasicChargedStep(BasicWorld<Real> const& world, Where const& site,
                               BasicTrack<Real> const& track)
      : world_(world),
        site_(site),
        tables_(site.tables(world, track.particle)),
        start_(tables_.at(track.energy)),
        origin_(track.position),
        stream_(track.stream),
        limits_(track.limits),
        path_(loss_limit<Real>(start_.range)),
        candidate_(track.paths < path_ * start_.bound) {
    if (candidate_) path_ = track.paths / start_.bound;
    clearance_ = clearance_at(world.geometry, site.volume, track.position,
                              Real(1.001) * (world.msc ? start_.range : path_));
    advance_ = path_;
    if (world.msc) plan_scattering(track);
  }

  /// The length of the move.
  [[nodiscard]] HOST_DEVICE Real advance() const { return advance_; }
  [[nodiscard]] HOST_DEVICE Real clearance() const { return clearance_; }

  /// The safety at the end of a move, or as much of it as matters.
  [[nodiscard]] HOST_DEVICE Real end_clearance(Vec3d end) const {
    Real const left = clearance_ - advance_;
    if (left > (displaced_ ? Real(0.75) * path_ : 0)) return left;
    return clearance_at(world_.geometry, site_.volume, end, Real(1.001) * path_);
  }

  /// Tells that the move ended early.
  HOST_DEVICE void cut_short(Real advance) {
    path_ = world_.msc ? BasicPathConversion<Real>(start_.lambda, slope_).path(advance, path_)
                       : advance;
    advance_ = advance;
    candidate_ = false;
  }

  [[nodiscard]] HOST_DEVICE Real path() const { return path_; }

  /// Whether such steps would ever stop the track. In a very thin gas they would not.
  [[nodiscard]] HOST_DEVICE bool uses_range() const { return path_ > Real(1e-6) * start_.range; }

  /// All that follows the move but a crossing. `end_clearance` is 0 on a boundary.
  template<class Sink>
  HOST_DEVICE Action finish(BasicTrack<Real>& track, Real end_clearance, Sink& sink) const {
    sink.count(Counter::charged_steps);
    if constexpr (MeasuringSink<Sink>) sink.travel(path_);
    track.stream = stream_;
    track.limits = limits_;
    Vec3d const spot = dose_spot(track);
    if (path_ >= start_.range) return stop_at(track, site_.index, spot, sink);
    Real const linear_loss = path_ * start_.stopping_power;
    Real const slowed = tables_.energy_at(start_.range - path_);
    if (world_.msc && path_ > Real(shortest_scattering_path)) {
      Real const energy = path_ > Real(0.05) * start_.range   ? slowed
                          : path_ > Real(0.01) * start_.range ? track.energy - linear_loss
                                                              : track.energy;
      scatter(track, energy, end_clearance);
    }
    Rng rng = rng_of(world_, track);
    Real loss = linear_loss > Real(0.01) * track.energy && slowed < track.energy
                    ? track.energy - slowed
                    : linear_loss;
    if (world_.fluctuations) {
      Real const hardest =
          math::min(site_.medium.electron_cut, max_transfer<Real>(track.particle, track.energy));
      loss =
          sample_loss(*world_.physics.normal, loss, hardest, site_.medium.excitation_energy, rng);
    }
    if (track.energy - loss <= Real(tracking_cut)) return stop_at(track, site_.index, spot, sink);
    deposit_at(sink, track, site_.index, loss, spot);
    track.energy -= loss;
    if (candidate_) return thin(track, rng);
    track.paths = math::max(math::fma(-path_, start_.bound, track.paths), Real(0));
    return Action::charged_interior;
  }

 private:
  /// Where a dose mesh takes the step's loss: anywhere along its chord. It uses up no random
  /// number.
  [[nodiscard]] HOST_DEVICE Vec3d dose_spot(BasicTrack<Real> const& track) const {
    if (std::is_same_v<Where, BasicSite<Real>> || world_.dose.cells == nullptr) return origin_;
    std::uint64_t stream = stream_;
    auto const bits = static_cast<std::uint32_t>(Rng(~world_.seed, 0, stream).branch());
    Vec3d const way = to_uniform(bits) * (track.position - origin_);
    // A chord may cut through other matter, where a field took the track round it.
    bool const is_inside = dot(way, way) < math::square<double>(clearance_) ||
                           safety(world_.geometry, site_.volume, origin_ + way, least_progress) > 0;
    return is_inside ? origin_ + way : origin_;
  }

  HOST_DEVICE void plan_scattering(BasicTrack<Real> const& track) {
    Real const range = start_.range;
    Rng rng(world_.seed, track.group, stream_);
    bits_ = rng.next();
    displaced_ = !deep_inside(tables_.urban(), path_, range, clearance_);
    if (displaced_) {
      if (limits_.cap == 0) {
        limits_ = make_scattering_limits(tables_.urban(), track.energy, range, start_.lambda);
      }
      Real const limited = limit_path(*world_.physics.normal, limits_, path_, range, clearance_,
                                      to_uniform<Real>(bits_[0]));
      candidate_ = candidate_ && limited == path_;
      path_ = limited;
    }
    if (path_ >= Real(0.05) * range) {
      Real fall = 1;  // Of lambda, as a fraction, over `span`.
      Real span = range;
      if (track.energy >= electron_mass<Real> && path_ != range) {
        Real const energy = tables_.energy_at(math::max(range - path_, Real(0.01) * range));
        fall = start_.lambda - tables_.lambda(energy);
        span = start_.lambda * path_;
        // In a thin gas that product overflows a float.
        if constexpr (Single<Real>) {
          fall /= start_.lambda;
          span = path_;
        }
      }
      slope_ = fall / span;
      if (math::abs(slope_ * path_) < Real(1e-6)) slope_ = 0;
    }
    advance_ = BasicPathConversion<Real>(start_.lambda, slope_).advance(path_);
  }

  HOST_DEVICE void scatter(BasicTrack<Real>& track, Real end_energy, Real end_clearance) const {
    Real thickness = 1;
    if (track.particle == Particle::positron) {
      Real const middle = math::sqrt(track.energy * end_energy);
      thickness = tables_.rates(middle).thickness_factor(LeptonGrid::fraction(middle));
    }
    BasicScatteringStep<Real> const step{
        path_,         track.energy, end_energy, start_.lambda, tables_.lambda(end_energy),
        limits_.least, thickness};
    auto const law = pick_law(tables_.urban(), step, to_uniform<Real>(bits_[1]));
    auto const angle = polar_angle<Real>(law.sample(to_uniform<Real>(bits_[2])));
    // The two azimuths take 16 bits each.
    Real const azimuth = to_uniform<Real>(bits_[3]);
    BasicFrame<Real> const frame(track.direction);
    track.direction = turned(track.direction, frame.across(azimuth), angle);
    Real const length =
        math::min(displacement_length(path_, advance_, start_.lambda), Real(0.99) * end_clearance);
    if (displaced_ && length > Real(shortest_displacement)) {
      Real const offset = displacement_azimuth<Real>(to_uniform<Real>((bits_[3] << 16) | 0x8000));
      track.position =
          along<double>(track.position, length, vec3_cast<double>(frame.across(azimuth + offset)));
    }
  }

  /// Accepts a candidate with the cross sections at the end of the step, over their bound.
  HOST_DEVICE Action thin(BasicTrack<Real>& track, Rng& rng) const {
    auto const [pick, next, unused1, unused2] = uniform4<Real>(rng);
    track.paths = exponential_deviate<Real>(next);
    auto const& rates = tables_.rates(track.energy);
    Real const f = LeptonGrid::fraction(track.energy);
    Real const place = pick * tables_.as_tabulated(start_.bound);
    if (place < rates.bremsstrahlung(f)) return Action::bremsstrahlung;
    if (place < rates.ionisation(f)) return Action::ionisation;
    return place < rates.annihilation(f) ? Action::annihilation : Action::charged_interior;
  }

  BasicWorld<Real> const& world_;
  Where site_;
  decltype(site_.tables(world_, {})) tables_;
  typename BasicLeptonTables<Real>::Start start_;
  Vec3d origin_;
  std::uint64_t stream_;
  ScatteringLimits limits_;
  Real path_;
  bool candidate_;  ///< The step ends at a candidate for an interaction.
  bool displaced_ = false;
  Real clearance_;
  Real advance_;
  Real slope_ = 0;
  Rng::Block bits_{};
};
using ChargedStep = BasicChargedStep<double>;

/// Makes the move if the safeties at its two ends show that it meets no boundary.
template<class Sink = void, class Real, class Where>
HOST_DEVICE bool move_within(BasicWorld<Real> const& world, Where const& site,
                             BasicChargedStep<Real, Where> const& step, BasicTrack<Real>& track,
                             Real& end_clearance) {
  auto const [end, sagitta, whole] = move_freely<Sink>(world, site, track, step.advance());
  if (!whole) return false;
  Vec3d const position = track.position + vec3_cast<double>(end.displacement);
  end_clearance = step.end_clearance(position);
  Real const least = math::min(step.clearance(), end_clearance);
  // The two balls cover the path; or the volume is convex, and holds the chord with room to spare.
  bool const covered = step.advance() < step.clearance() + end_clearance;
  if (least <= 0 || !(covered || (site.volume.convex && least > sagitta))) return false;
  track.position = position;
  track.direction = end.direction;
  return true;
}

/// Takes a step that needs no navigation. Otherwise leaves the track for `step_to_boundary`.
template<class Sink, class Real>
HOST_DEVICE Action step_in_interior(BasicWorld<Real> const& world, BasicTrack<Real>& track,
                                    Sink& sink) {
  auto const site = site_for<Sink>(world, track);
  if (site.medium.vacuum) return Action::charged_boundary;
  if (track.energy <= Real(tracking_cut)) return stop(track, site.index, sink);
  Lanes const lanes;
  BasicChargedStep<Real, SiteFor<Sink, Real>> const step(world, site, track);
  Real end_clearance = 0;
  bool const moved = move_within<Sink>(world, site, step, track, end_clearance);
  lanes.rejoin();
  if (!moved) return Action::charged_boundary;
  if (step.path() > Real(least_progress)) track.stalls = 0;
  return step.finish(track, end_clearance, sink);
}

/// Takes any step. A track comes here when `step_in_interior` could not move it, and when it stands
/// on a boundary, where the safety is 0.
template<class Sink, class Real>
HOST_DEVICE Action step_to_boundary(BasicWorld<Real> const& world, BasicTrack<Real>& track,
                                    Sink& sink) {
  auto const site = site_for<Sink>(world, track);
  FieldKind const field = field_kind<Sink>(world, track);
  BasicMove<Real> move{};
  Action next = Action::charged_boundary;
  bool progress = false;
  if (site.medium.vacuum) {
    sink.count(Counter::charged_steps);
    move = navigate(world, site, field, track, Real(1e30), 0);
    progress = field == FieldKind::none && move.length > Real(least_progress);
  } else {
    if (track.energy <= Real(tracking_cut)) return stop(track, site.index, sink);
    BasicChargedStep<Real, SiteFor<Sink, Real>> step(world, site, track);
    move = navigate(world, site, field, track, step.advance(), step.clearance());
    Real const end_clearance = move.hit ? 0 : step.end_clearance(track.position);
    bool const whole = !move.hit && move.length >= step.advance();
    if (!whole) step.cut_short(move.length);
    progress = step.path() > Real(least_progress) && (whole || step.uses_range());
    next = step.finish(track, end_clearance, sink);
    if (track.energy == 0) return next;
  }
  if (move.hit) {
    if (!enter_next(world, track, move.boundary, sink)) return escape(sink, track);
    track.limits.cap = 0;
    next = Action::charged_boundary;
  }
  track.stalls = progress ? 0 : track.stalls + move.chords;
  if (track.stalls < max_stalls) return next;
  return abandon(sink, track, field != FieldKind::none && move.length > Real(least_progress));
}

}  // namespace shower
