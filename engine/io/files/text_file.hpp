#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

struct gzFile_s;

namespace shower {

inline constexpr std::size_t mebibyte = 1 << 20;

/// The content of a file, unzipped if it is gzip; `-` is standard input. Throws `InputError` if it
/// cannot be read, is empty, or holds more than `max_bytes`.
std::string read_text_file(std::filesystem::path const& path, std::size_t max_bytes);

using GzipFile = std::unique_ptr<gzFile_s, int (*)(gzFile_s*)>;

/// Opens a file that may be gzip, or standard input for `-`. Throws `InputError`.
GzipFile open_to_read(std::filesystem::path const& path);

/// Whether the last read found the gzip data bad. Throws `InputError` if the system refused it.
bool is_damaged(gzFile_s* file, std::string const& name);

/// The rest of an open file, or none if that is over `most` bytes. Throws `InputError`.
std::optional<std::string> read_at_most(gzFile_s* file, std::string const& name, std::size_t most);

/// How messages name a file.
std::string display_name(std::filesystem::path const& path);

}  // namespace shower
