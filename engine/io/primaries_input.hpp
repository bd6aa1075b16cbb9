#pragma once

#include <filesystem>

#include "io/json_field.hpp"
#include "transport/problem.hpp"

namespace shower {

inline constexpr std::uint64_t max_primaries = 1'000'000'000'000;
inline constexpr double max_position = 1e12;  ///< In cm.

/// Reads an input's `primaries`: a gun or a file of events. The problem's physics is already read.
void read_primaries(JsonField const& primaries, std::filesystem::path const& folder,
                    Problem& problem);

}  // namespace shower
