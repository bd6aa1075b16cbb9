#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "transport/problem.hpp"

namespace shower {

std::vector<std::string_view> spectrum_formats();

/// Reads the formats of docs/guides/sources.md. Throws `InputError`, naming the file and the line.
Spectrum read_spectrum(std::filesystem::path const& path, SpectrumKeys const& keys = {});

}  // namespace shower
