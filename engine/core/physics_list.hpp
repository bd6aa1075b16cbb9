#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace shower {

/// A selection of models. `basic` is that of the Celeritas suite.
enum class PhysicsList : std::uint8_t { basic, precise };

/// Names in inputs and results, in the order of `PhysicsList`.
inline constexpr std::array<std::string_view, 2> physics_list_names = {"basic", "precise"};

}  // namespace shower
