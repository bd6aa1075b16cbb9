#pragma once

#include "io/json_field.hpp"
#include "transport/problem.hpp"

namespace shower {

/// Reads `primaries.energy`: a number or a spectrum.
void read_energy(JsonField const& energy, std::filesystem::path const& folder, Beam& beam);

Json describe_energy(Beam const& beam);

}  // namespace shower
