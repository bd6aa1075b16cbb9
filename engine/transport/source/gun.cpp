#include "transport/source/gun.hpp"

#include "core/error.hpp"

namespace shower {
namespace {

constexpr double degrees_per_turn = 360;

/// Scaled first, so that its square can neither overflow nor vanish.
Vec3d unit_direction(Vec3d d) {
  double const size = max_component(abs(d));
  return unit(Vec3d{d.x / size, d.y / size, d.z / size});
}

std::vector<SpectrumBin> make_bins(Spectrum const& spectrum) {
  std::vector<SpectrumBin> bins;
  double total = 0;
  for (std::size_t i = 0; i + (spectrum.interpolated ? 1 : 0) < spectrum.rows.size(); ++i) {
    auto const [energy, weight, width] = spectrum.rows[i];
    auto const [end, end_weight, unused] = spectrum.rows[spectrum.interpolated ? i + 1 : i];
    double const share = spectrum.interpolated ? (weight + end_weight) * (end - energy) : weight;
    if (share == 0) continue;
    bins.push_back({total += share, energy, end - energy + width, weight / (weight + end_weight)});
  }
  for (SpectrumBin& bin : bins) bin.cumulative /= total;
  return bins;
}

/// The direction across the beam, which is at right angles to `up`.
Vec3d across_beam(Beam const& beam, Vec3d axis, std::optional<Vec3d> const& given,
                  char const* key) {
  auto const is_usable = [&](Vec3d up) { return norm(cross(unit_direction(up), axis)) > 1e-6; };
  if (given && !is_usable(*given)) {
    throw InputError("primaries.{}.up: it must not lie along the beam's direction", key);
  }
  Vec3d up{0, 1, 0};
  if (is_usable({0, 0, 1})) up = {0, 0, 1};
  if (beam.rotation && is_usable(beam.rotation->axis)) up = beam.rotation->axis;
  return unit(cross(unit_direction(given.value_or(up)), axis));
}

SpotView make_spot(Beam const& beam, Vec3d axis) {
  std::optional<Vec3d> const up = beam.spot.up || !beam.cone ? beam.spot.up : beam.cone->up;
  Vec3d const across = across_beam(beam, axis, up, "spot");
  return {beam.spot.shape,
          across,
          cross(axis, across),
          beam.spot.half,
          {beam.divergence[0] / degrees_per_turn, beam.divergence[1] / degrees_per_turn}};
}

/// From the middle of a spot to points on its rim.
std::vector<Vec3d> rim_of(SpotView const& spot) {
  if (spot.shape == BeamSpot::Shape::point) return {};
  constexpr int count = 32;
  std::vector<Vec3d> rim;
  for (int i = 0; i < count; ++i) {
    auto const [sine, cosine] = math::sincos_turns(static_cast<double>(i) / count);
    double reach = spot.shape == BeamSpot::Shape::normal ? 4 : 1;
    if (spot.shape == BeamSpot::Shape::rectangle)
      reach /= std::max(std::abs(sine), std::abs(cosine));
    rim.push_back(reach * along(spot.half[0] * cosine * spot.across, spot.half[1] * sine, spot.up));
  }
  return rim;
}

ConeView make_cone(Beam const& beam, Vec3d axis) {
  BeamCone const& cone = *beam.cone;
  Vec3d const across = across_beam(beam, axis, cone.up, "cone");
  double const turns = cone.half_angle / degrees_per_turn;
  return {cone.half_angle_up ? ConeView::Kind::rectangular : ConeView::Kind::round,
          across,
          cross(axis, across),
          2 * math::square(math::sincos_turns(turns / 2).sin),
          turns,
          math::sincos_turns(cone.half_angle_up.value_or(0) / degrees_per_turn)};
}

}  // namespace

Gun::Gun(Beam const& beam)
    : position_(beam.position),
      direction_(unit_direction(beam.direction.value_or(Vec3d{0, 0, 1}))),
      spread_(beam.spread) {
  if (beam.spectrum) bins_ = make_bins(*beam.spectrum);
  if (beam.cone) cone_ = make_cone(beam, direction_);
  spot_ = make_spot(beam, direction_);
  if (auto const& rotation = beam.rotation) {
    rotation_ = {unit_direction(rotation->axis), rotation->centre, rotation->arc / degrees_per_turn,
                 static_cast<double>(rotation->views.value_or(0))};
  }
}

void Gun::check_places(std::function<bool(Vec3d)> const& is_outside,
                       std::string const& world) const {
  int const views = rotation_.turns == 0 ? 1 : 1000;
  auto const check = [&](Vec3d offset, char const* key, char const* part) {
    for (int view = 0; view < views; ++view) {
      Primary primary{position_ + offset, direction_, 0, Particle::photon, 0};
      if (views > 1) rotation_.apply((view + 0.5) / views, primary);
      if (!is_outside(primary.position)) continue;
      auto const [x, y, z] = primary.position;
      throw InputError("primaries.{}: ({}, {}, {}) cm{} is outside the world volume '{}'", key, x,
                       y, z, part, world);
    }
  };
  check({0, 0, 0}, "position", "");
  for (Vec3d const offset : rim_of(spot_)) {
    check(offset, "spot",
          spot_.shape == BeamSpot::Shape::normal ? ", at 4 sigma," : ", on its rim,");
  }
}

}  // namespace shower
