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
HOST_DEVICE double loss_limit(double range) {
  if (range <= final_range) return range;
  return math::fma(0.2, range, 0.8 * final_range * (2 - final_range / range));
}

/// Deposits what a lepton has left.
template<class Sink>
HOST_DEVICE Action stop(Track& track, std::uint32_t volume, Sink& sink) {
  deposit(sink, track, volume, track.energy);
  track.energy = 0;
  return track.particle == Particle::positron ? Action::annihilation : Action::none;
}

/// The physics of one step in matter, around a move that the caller makes.
class ChargedStep {
 public:
  /// Plans the step. The track is not changed.
  HOST_DEVICE ChargedStep(World const& world, Site const& site, Track const& track)
      : world_(world),
        site_(site),
        tables_(world.physics, site.medium, track.particle),
        start_(tables_.at(track.energy)),
        stream_(track.stream),
        limits_(track.limits),
        path_(loss_limit(start_.range)),
        candidate_(track.paths < path_ * start_.bound) {
    if (candidate_) path_ = track.paths / start_.bound;
    clearance_ = safety(world.geometry, site.volume, track.position,
                        1.001 * (world.msc ? start_.range : path_));
    advance_ = path_;
    if (world.msc) plan_scattering(track);
  }

  /// The length of the move.
  [[nodiscard]] HOST_DEVICE double advance() const { return advance_; }
  [[nodiscard]] HOST_DEVICE double clearance() const { return clearance_; }

  /// The safety at the end of a move, or as much of it as matters.
  [[nodiscard]] HOST_DEVICE double end_clearance(Vec3d end) const {
    double const left = clearance_ - advance_;
    if (left > (displaced_ ? 0.75 * path_ : 0)) return left;
    return safety(world_.geometry, site_.volume, end, 1.001 * path_);
  }

  /// Tells that the move ended early.
  HOST_DEVICE void cut_short(double advance) {
    path_ = world_.msc ? PathConversion(start_.lambda, slope_).path(advance, path_) : advance;
    advance_ = advance;
    candidate_ = false;
  }

  [[nodiscard]] HOST_DEVICE double path() const { return path_; }

  /// Whether such steps would ever stop the track. In a very thin gas they would not.
  [[nodiscard]] HOST_DEVICE bool uses_range() const { return path_ > 1e-6 * start_.range; }

  /// All that follows the move but a crossing. `end_clearance` is 0 on a boundary.
  template<class Sink>
  HOST_DEVICE Action finish(Track& track, double end_clearance, Sink& sink) const {
    sink.count(Counter::charged_steps);
    if constexpr (MeasuringSink<Sink>) sink.travel(path_);
    track.stream = stream_;
    track.limits = limits_;
    if (path_ >= start_.range) return stop(track, site_.index, sink);
    double const linear_loss = path_ * start_.stopping_power;
    double const slowed = tables_.energy_at(start_.range - path_);
    if (world_.msc && path_ > shortest_scattering_path) {
      double const energy = path_ > 0.05 * start_.range   ? slowed
                            : path_ > 0.01 * start_.range ? track.energy - linear_loss
                                                          : track.energy;
      scatter(track, energy, end_clearance);
    }
    Rng rng = rng_of(world_, track);
    double loss = linear_loss > 0.01 * track.energy && slowed < track.energy ? track.energy - slowed
                                                                             : linear_loss;
    if (world_.fluctuations) {
      double const hardest =
          math::min(site_.medium.electron_cut, max_transfer(track.particle, track.energy));
      loss =
          sample_loss(*world_.physics.normal, loss, hardest, site_.medium.excitation_energy, rng);
    }
    if (track.energy - loss <= tracking_cut) return stop(track, site_.index, sink);
    deposit(sink, track, site_.index, loss);
    track.energy -= loss;
    if (candidate_) return thin(track, rng);
    track.paths = math::max(math::fma(-path_, start_.bound, track.paths), 0.0);
    return Action::charged_interior;
  }

 private:
  HOST_DEVICE void plan_scattering(Track const& track) {
    double const range = start_.range;
    Rng rng(world_.seed, track.group, stream_);
    bits_ = rng.next();
    displaced_ = !deep_inside(tables_.urban(), path_, range, clearance_);
    if (displaced_) {
      if (limits_.cap == 0) {
        limits_ = make_scattering_limits(tables_.urban(), track.energy, range, start_.lambda);
      }
      double const limited = limit_path(*world_.physics.normal, limits_, path_, range, clearance_,
                                        to_uniform(bits_[0]));
      candidate_ = candidate_ && limited == path_;
      path_ = limited;
    }
    if (path_ >= 0.05 * range) {
      double fall = 1;  // Of lambda, as a fraction, over `span`.
      double span = range;
      if (track.energy >= electron_mass<> && path_ != range) {
        double const energy = tables_.energy_at(math::max(range - path_, 0.01 * range));
        fall = start_.lambda - tables_.lambda(energy);
        span = start_.lambda * path_;
      }
      slope_ = fall / span;
      if (math::abs(slope_ * path_) < 1e-6) slope_ = 0;
    }
    advance_ = PathConversion(start_.lambda, slope_).advance(path_);
  }

  HOST_DEVICE void scatter(Track& track, double end_energy, double end_clearance) const {
    double thickness = 1;
    if (track.particle == Particle::positron) {
      double const middle = math::sqrt(track.energy * end_energy);
      thickness = tables_.rates(middle).thickness_factor(LeptonGrid::fraction(middle));
    }
    ScatteringStep const step{
        path_,         track.energy, end_energy, start_.lambda, tables_.lambda(end_energy),
        limits_.least, thickness};
    AngularLaw const law = pick_law(tables_.urban(), step, to_uniform(bits_[1]));
    Angle const angle = polar_angle(law.sample(to_uniform(bits_[2])));
    // The two azimuths take 16 bits each.
    double const azimuth = to_uniform(bits_[3]);
    Frame const frame(track.direction);
    track.direction = turned(track.direction, frame.across(azimuth), angle);
    double const length = math::min(displacement_length(path_, advance_), 0.99 * end_clearance);
    if (displaced_ && length > shortest_displacement) {
      double const offset = displacement_azimuth(to_uniform((bits_[3] << 16) | 0x8000));
      track.position = along(track.position, length, frame.across(azimuth + offset));
    }
  }

  /// Accepts a candidate with the cross sections at the end of the step, over their bound.
  HOST_DEVICE Action thin(Track& track, Rng& rng) const {
    auto const [pick, next, unused1, unused2] = uniform4<double>(rng);
    track.paths = exponential_deviate(next);
    RateRow const& rates = tables_.rates(track.energy);
    double const f = LeptonGrid::fraction(track.energy);
    double const place = pick * start_.bound;
    if (place < rates.bremsstrahlung(f)) return Action::bremsstrahlung;
    if (place < rates.ionisation(f)) return Action::ionisation;
    return place < rates.annihilation(f) ? Action::annihilation : Action::charged_interior;
  }

  World const& world_;
  Site site_;
  LeptonTables tables_;
  LeptonTables::Start start_;
  std::uint64_t stream_;
  ScatteringLimits limits_;
  double path_;
  bool candidate_;  ///< The step ends at a candidate for an interaction.
  bool displaced_ = false;
  double clearance_;
  double advance_;
  double slope_ = 0;
  Rng::Block bits_{};
};

/// Makes the move if the safeties at its two ends show that it meets no boundary.
template<class Sink = void>
HOST_DEVICE bool move_within(World const& world, Site const& site, ChargedStep const& step,
                             Track& track, double& end_clearance) {
  auto const [end, sagitta, whole] = move_freely<Sink>(world, site, track, step.advance());
  if (!whole) return false;
  Vec3d const position = track.position + end.displacement;
  end_clearance = step.end_clearance(position);
  double const least = math::min(step.clearance(), end_clearance);
  // The two balls cover the path; or the volume is convex, and holds the chord with room to spare.
  bool const covered = step.advance() < step.clearance() + end_clearance;
  if (least <= 0 || !(covered || (site.volume.convex && least > sagitta))) return false;
  track.position = position;
  track.direction = end.direction;
  return true;
}

/// Takes a step that needs no navigation. Otherwise leaves the track for `step_to_boundary`.
template<class Sink>
HOST_DEVICE Action step_in_interior(World const& world, Track& track, Sink& sink) {
  Site const site = site_of(world, track);
  if (site.medium.vacuum) return Action::charged_boundary;
  if (track.energy <= tracking_cut) return stop(track, site.index, sink);
  Lanes const lanes;
  ChargedStep const step(world, site, track);
  double end_clearance = 0;
  bool const moved = move_within<Sink>(world, site, step, track, end_clearance);
  lanes.rejoin();
  if (!moved) return Action::charged_boundary;
  if (step.path() > least_progress) track.stalls = 0;
  return step.finish(track, end_clearance, sink);
}

/// Takes any step. A track comes here when `step_in_interior` could not move it, and when it stands
/// on a boundary, where the safety is 0.
template<class Sink>
HOST_DEVICE Action step_to_boundary(World const& world, Track& track, Sink& sink) {
  Site const site = site_of(world, track);
  FieldKind const field = field_kind<Sink>(world, track);
  Move move{};
  Action next = Action::charged_boundary;
  bool progress = false;
  if (site.medium.vacuum) {
    sink.count(Counter::charged_steps);
    move = navigate(world, site, field, track, 1e30, 0);
    progress = field == FieldKind::none && move.length > least_progress;
  } else {
    if (track.energy <= tracking_cut) return stop(track, site.index, sink);
    ChargedStep step(world, site, track);
    move = navigate(world, site, field, track, step.advance(), step.clearance());
    double const end_clearance = move.hit ? 0 : step.end_clearance(track.position);
    bool const whole = !move.hit && move.length >= step.advance();
    if (!whole) step.cut_short(move.length);
    progress = step.path() > least_progress && (whole || step.uses_range());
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
  return abandon(sink, track, field != FieldKind::none && move.length > least_progress);
}

}  // namespace shower
