#pragma once

#include <functional>
#include <vector>

#include "core/host_memory.hpp"
#include "core/random.hpp"
#include "physics/kinematics.hpp"
#include "transport/problem.hpp"
#include "transport/source/events.hpp"

/// What makes a gun's primaries differ: their energy, a spot, a cone or a divergence, and a turn
/// about an axis.
namespace shower {

/// A line of a spectrum, or a stretch over which its density is linear.
struct SpectrumBin {
  double cumulative;  ///< The chance of this bin or an earlier one.
  double energy;
  double width;
  double low_share;  ///< The density at its start, over the sum of those at both ends.
};

struct SpectrumView {
  SpectrumBin const* bins = nullptr;
  int count = 0;

  [[nodiscard]] HOST_DEVICE double sample(double pick, double u) const {
    int first = 0;
    for (int size = count; size > 1; size -= size / 2) {
      if (bins[first + size / 2 - 1].cumulative < pick) first += size / 2;
    }
    auto const [cumulative, energy, width, low] = bins[first];
    if (width == 0) return energy;
    double const part = u / (low + math::sqrt(math::max(low * low + u * (1 - 2 * low), 0.0)));
    return math::max(energy + width * part, min_primary_energy);
  }
};

/// Two independent normal deviates (Box and Muller, 1958).
HOST_DEVICE std::array<double, 2> normal_pair(double u, double v) {
  double const size = math::sqrt(-2 * math::log(u));
  auto const [sine, cosine] = math::sincos_turns(v);
  return {size * cosine, size * sine};
}

struct EnergyView {
  using Law = EnergySpread::Law;

  SpectrumView spectrum;
  EnergySpread spread;

  [[nodiscard]] HOST_DEVICE bool varies() const {
    return spectrum.count > 0 || spread.law != Law::none;
  }

  [[nodiscard]] HOST_DEVICE double sample(Rng& rng) const {
    auto const [law, first, second] = spread;
    while (true) {
      auto const [u, v, unused1, unused2] = uniform4<double>(rng);
      if (law == Law::none) return spectrum.sample(u, v);
      if (law == Law::uniform) return math::lerp(first, second, u);
      if (law == Law::log_uniform) return math::min(first * math::pow(second / first, u), second);
      double const energy = math::fma(second, normal_pair(u, v)[0], first);
      if (energy >= min_primary_energy) return energy;
    }
  }
};

/// A beam's width and its divergence.
struct SpotView {
  using Shape = BeamSpot::Shape;

  Shape shape = Shape::point;
  Vec3d across{};
  Vec3d up{};
  std::array<double, 2> half{};
  std::array<double, 2> turns{};  ///< The sigmas of the angles.

  [[nodiscard]] HOST_DEVICE bool diverges() const { return turns[0] > 0 || turns[1] > 0; }

  HOST_DEVICE void apply(Primary& primary, Rng& rng) const {
    auto const [u, v, s, t] = uniform4<double>(rng);
    std::array<double, 2> place{2 * u - 1, 2 * v - 1};
    if (shape == Shape::normal) place = normal_pair(u, v);
    if (shape == Shape::disc) {
      auto const [sine, cosine] = math::sincos_turns(v);
      place = {math::sqrt(u) * cosine, math::sqrt(u) * sine};
    }
    primary.position =
        along(along(primary.position, half[0] * place[0], across), half[1] * place[1], up);
    if (!diverges()) return;
    std::array<double, 2> const angles = normal_pair(s, t);
    Vec3d const tilt = along(turns[0] * angles[0] * across, turns[1] * angles[1], up);
    double const size = norm(tilt);
    auto const [sine, cosine] = math::sincos_turns(size);
    if (size > 0) primary.direction = along(cosine * primary.direction, sine / size, tilt);
  }
};

/// Directions spread evenly over the solid angle of a round cone, or of a rectangular one.
struct ConeView {
  enum class Kind { none, round, rectangular };

  Kind kind = Kind::none;
  Vec3d across{};
  Vec3d up{};
  double one_minus_cos = 0;  ///< Of a round one's half angle.
  double half_turns = 0;     ///< A rectangular one's half angle across,
  Angle half_height{};       ///< and up.

  [[nodiscard]] HOST_DEVICE Vec3d sample(Vec3d axis, double u, double v, Rng& rng) const {
    if (kind == Kind::round) {
      auto const [sine, cosine] = math::sincos_turns(v);
      return turned(axis, along(cosine * across, sine, up), polar_angle(u * one_minus_cos));
    }
    // Even in longitude and in the sine of latitude, less what lies above the rectangle's edge.
    while (true) {
      auto const [sine, cosine] = math::sincos_turns((2 * u - 1) * half_turns);
      double const height = (2 * v - 1) * half_height.sin;
      double const level = math::sqrt(1 - height * height);
      if (math::abs(height) * half_height.cos <= half_height.sin * level * cosine) {
        return along(level * along(cosine * axis, sine, across), height, up);
      }
      auto const next = uniform4<double>(rng);
      u = next.a;
      v = next.b;
    }
  }
};

struct RotationView {
  Vec3d axis{};  ///< Unit.
  Vec3d centre{};
  double turns = 0;  ///< The whole arc. 0 for a gun that stands still.
  double views = 0;  ///< 0 for any angle.

  /// Turns a primary to the point `u` of the way along the arc, or to the last view before that.
  HOST_DEVICE void apply(double u, Primary& primary) const {
    if (views > 0) u = static_cast<std::int32_t>(u * views) / views;
    Angle const angle = math::sincos_turns(u * turns);
    primary.position = centre + rotated(primary.position - centre, angle);
    primary.direction = rotated(primary.direction, angle);
  }

  /// Rodrigues's formula.
  [[nodiscard]] HOST_DEVICE Vec3d rotated(Vec3d v, Angle angle) const {
    return along(along(angle.cos * v, angle.sin, cross(axis, v)), (1 - angle.cos) * dot(axis, v),
                 axis);
  }
};

struct GunView {
  EnergyView energy;
  SpotView spot;
  ConeView cone;
  RotationView rotation;

  /// Changes a primary that has the gun's own energy, position and direction.
  HOST_DEVICE void vary(Primary& primary, Rng& rng) const {
    if (energy.varies()) primary.energy = energy.sample(rng);
    if (spot.shape != SpotView::Shape::point || spot.diverges()) spot.apply(primary, rng);
    if (cone.kind == ConeView::Kind::none && rotation.turns == 0) return;
    auto const [u, v, progress, unused] = uniform4<double>(rng);
    if (cone.kind != ConeView::Kind::none) {
      primary.direction = cone.sample(primary.direction, u, v, rng);
    }
    if (rotation.turns != 0) rotation.apply(progress, primary);
  }
};

/// Builds and owns a beam's `GunView`.
class Gun {
 public:
  explicit Gun(Beam const& beam);

  /// Unit, and +z for an isotropic gun.
  [[nodiscard]] Vec3d direction() const { return direction_; }

  /// Throws `InputError` if it or its spot, a normal one to 4 sigma, is not all within the world.
  void check_places(std::function<bool(Vec3d)> const& is_outside, std::string const& world) const;

  /// `place(vector)` gives the address at which transport will read that array.
  template<class Place = InHostMemory>
  [[nodiscard]] GunView view(Place&& place = {}) const {
    return {{{place(bins_), static_cast<int>(bins_.size())}, spread_}, spot_, cone_, rotation_};
  }

 private:
  Vec3d position_;
  Vec3d direction_;
  std::vector<SpectrumBin> bins_;
  EnergySpread spread_;
  SpotView spot_;
  ConeView cone_;
  RotationView rotation_;
};

}  // namespace shower
