#pragma once

#include "io/json_field.hpp"
#include "transport/problem.hpp"

namespace shower {

/// Reads an input's `field`, with its map.
void read_field(JsonField const& field, std::filesystem::path const& folder, Problem& problem);

Json describe_field(Problem const& problem);

}  // namespace shower
