#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

namespace shower {

inline constexpr std::size_t mebibyte = 1 << 20;

/// The content of a file, unzipped if it is gzip; `-` is standard input. Throws `InputError` if it
/// cannot be read, is empty, or holds more than `max_bytes`.
std::string read_text_file(std::filesystem::path const& path, std::size_t max_bytes);

/// How messages name a file.
std::string display_name(std::filesystem::path const& path);

}  // namespace shower
