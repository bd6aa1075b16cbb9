#include "io/files/text_file.hpp"

#include <unistd.h>
#include <zlib.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "core/error.hpp"

namespace shower {

std::string display_name(std::filesystem::path const& path) {
  return path == "-" ? "standard input" : path.string();
}

GzipFile open_to_read(std::filesystem::path const& path) {
  std::string const name = display_name(path);
  GzipFile file(path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rb"),
                gzclose);
  if (!file) throw InputError("{}: cannot open the file: {}", name, std::strerror(errno));
  return file;
}

bool is_damaged(gzFile_s* file, std::string const& name) {
  int const system_error = errno;
  int status = Z_OK;
  gzerror(file, &status);
  if (status == Z_ERRNO) {
    throw InputError("{}: cannot read the file: {}", name, std::strerror(system_error));
  }
  return status != Z_OK;
}

std::optional<std::string> read_at_most(gzFile_s* file, std::string const& name, std::size_t most) {
  std::string text;
  std::array<char, 1 << 16> buffer;
  for (int count; (count = gzread(file, buffer.data(), buffer.size())) > 0;) {
    if (text.size() + count > most) return std::nullopt;
    text.append(buffer.data(), count);
  }
  if (is_damaged(file, name)) throw InputError("{}: the gzip data is damaged or cut short", name);
  return text;
}

std::string read_text_file(std::filesystem::path const& path, std::size_t max_bytes) {
  std::string const name = display_name(path);
  std::optional<std::string> text = read_at_most(open_to_read(path).get(), name, max_bytes);
  if (!text) {
    throw InputError("{}: the file holds more than the limit of {} MiB", name,
                     max_bytes / mebibyte);
  }
  if (text->empty()) throw InputError("{}: the file is empty", name);
  return *std::move(text);
}

}  // namespace shower
