#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace shower {

enum class Particle : std::uint8_t { electron, positron, photon };

/// Names in inputs and results, in the order of `Particle`.
inline constexpr std::array<std::string_view, 3> particle_names = {"e-", "e+", "gamma"};

}  // namespace shower
