#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace shower {

enum class Particle : std::uint8_t { electron, positron, photon };

/// Names in inputs and results, in the order of `Particle`.
inline constexpr std::array<std::string_view, 3> particle_names = {"e-", "e+", "gamma"};

/// By the Particle Data Group's numbering.
inline std::optional<Particle> particle_with_code(int code) {
  if (code == 22) return Particle::photon;
  if (code == 11) return Particle::electron;
  if (code == -11) return Particle::positron;
  return std::nullopt;
}

}  // namespace shower
