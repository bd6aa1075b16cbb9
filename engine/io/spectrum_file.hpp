#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string_view>

#include "transport/problem.hpp"

namespace shower {

inline constexpr std::array<std::string_view, 4> spectrum_units = {"eV", "keV", "MeV", "GeV"};

/// Reads the two columns of docs/dose.md. `unit` is an index of `spectrum_units`; without it the
/// file's header says, and else it is MeV. Throws `InputError`, naming the file and the line.
Spectrum read_spectrum(std::filesystem::path const& path, std::optional<std::size_t> unit,
                       bool interpolated);

}  // namespace shower
