#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>

struct gzFile_s;

namespace shower {

inline constexpr std::size_t mebibyte = 1 << 20;

/// The content of a file, unzipped if it is gzip; `-` is standard input. Throws `InputError` if it
/// cannot be read, is empty, or holds more than `max_bytes`.
std::string read_text_file(std::filesystem::path const& path, std::size_t max_bytes);

/// The rest of an open file, or none if that is over `most` bytes. Throws `InputError`.
std::optional<std::string> read_at_most(gzFile_s* file, std::string const& name, std::size_t most);

/// How messages name a file.
std::string display_name(std::filesystem::path const& path);

}  // namespace shower
