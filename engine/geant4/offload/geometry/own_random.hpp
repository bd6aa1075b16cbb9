#pragma once

#include <G4ThreeVector.hh>

#include "core/random.hpp"
#include "core/units.hpp"

namespace shower::g4 {

/// Random points and directions for checks of the geometry, which leave Geant4's generator alone.
class OwnRandom {
 public:
  explicit OwnRandom(std::uint64_t seed) : seed_(seed) {}

  double fraction() { return next().a; }

  std::size_t below(std::size_t count) {
    return static_cast<std::size_t>(fraction() * static_cast<double>(count));
  }

  G4ThreeVector point(G4ThreeVector const& low, G4ThreeVector const& high) {
    Uniform4<double> const u = next();
    G4ThreeVector const size = high - low;
    return low + G4ThreeVector(u.a * size.x(), u.b * size.y(), u.c * size.z());
  }

  G4ThreeVector direction() {
    Uniform4<double> const u = next();
    double const across = 2 * math::sqrt(u.a * (1 - u.a));
    auto const [sine, cosine] = math::sincos_turns(u.b);
    return {across * cosine, across * sine, 2 * u.a - 1};
  }

 private:
  Uniform4<double> next() {
    Rng rng(seed_, 0, stream_);
    return uniform4<double>(rng);
  }

  std::uint64_t seed_;
  std::uint64_t stream_ = 0;
};

}  // namespace shower::g4
