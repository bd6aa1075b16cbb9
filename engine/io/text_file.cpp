#include "io/text_file.hpp"

#include <unistd.h>
#include <zlib.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <memory>

#include "core/error.hpp"

namespace shower {

std::string display_name(std::filesystem::path const& path) {
  return path == "-" ? "standard input" : path.string();
}

std::string read_text_file(std::filesystem::path const& path, std::size_t max_bytes) {
  std::string const name = display_name(path);
  std::unique_ptr<gzFile_s, int (*)(gzFile)> const file(
      path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rb"), gzclose);
  if (!file) throw InputError("{}: cannot open the file: {}", name, std::strerror(errno));

  std::string text;
  std::array<char, 1 << 16> buffer;
  for (int count; (count = gzread(file.get(), buffer.data(), buffer.size())) > 0;) {
    if (text.size() + count > max_bytes) {
      throw InputError("{}: the file holds more than the limit of {} MiB", name,
                       max_bytes / mebibyte);
    }
    text.append(buffer.data(), count);
  }

  int const system_error = errno;
  int status = Z_OK;
  gzerror(file.get(), &status);
  if (status == Z_ERRNO) {
    throw InputError("{}: cannot read the file: {}", name, std::strerror(system_error));
  }
  if (status != Z_OK) throw InputError("{}: the gzip data is damaged or cut short", name);
  if (text.empty()) throw InputError("{}: the file is empty", name);
  return text;
}

}  // namespace shower
