#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace shower {

enum class Particle : std::uint8_t { electron, positron, photon };

struct ParticleRow {
  std::string_view name;  ///< In inputs and results.
  int code;               ///< The Particle Data Group's.
  int charge;
};

/// In the order of `Particle`.
inline constexpr std::array particle_table = {ParticleRow{"e-", 11, -1}, ParticleRow{"e+", -11, 1},
                                              ParticleRow{"gamma", 22, 0}};
inline constexpr int particle_count = particle_table.size();

inline constexpr auto particle_names = [] {
  std::array<std::string_view, particle_count> names;
  for (int i = 0; i < particle_count; ++i) names[i] = particle_table[i].name;
  return names;
}();

inline std::optional<Particle> particle_with_code(int code) {
  for (int i = 0; i < particle_count; ++i) {
    if (particle_table[i].code == code) return static_cast<Particle>(i);
  }
  return std::nullopt;
}

/// A GPU cannot index the host's table, so this walks it while it is compiled.
template<int Index = 0>
constexpr int code_of(Particle particle) {
  constexpr int code = particle_table[Index].code;
  if constexpr (Index + 1 < particle_count) {
    if (static_cast<int>(particle) != Index) return code_of<Index + 1>(particle);
  }
  return code;
}

/// A bit for each `Particle`.
using Particles = unsigned;

constexpr Particles only(Particle particle) { return 1U << static_cast<int>(particle); }

inline constexpr Particles charged_particles = [] {
  Particles set = 0;
  for (int i = 0; i < particle_count; ++i) set |= particle_table[i].charge != 0 ? 1U << i : 0;
  return set;
}();

}  // namespace shower
