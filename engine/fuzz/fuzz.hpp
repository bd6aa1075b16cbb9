#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>
#include <string_view>

#include "core/error.hpp"
#include "core/vec3.hpp"

/// What the libFuzzer programs share. Each includes this once, and defines `parse`.
namespace shower::fuzz {

/// May throw `InputError`. Any other exception is a finding.
void parse(std::string_view input);

inline void require(bool promise, char const* what) {
  if (!promise) throw std::logic_error(what);
}

inline bool is_finite(Vec3d vector) { return std::isfinite(vector.x + vector.y + vector.z); }

/// Writes a file in a folder that holds nothing else for an input to refer to.
inline std::filesystem::path write(char const* name, std::string_view content) {
  struct Folder {
    Folder() { require(mkdtemp(path.data()) != nullptr, "cannot make a temporary folder"); }
    ~Folder() { std::filesystem::remove_all(path); }

    std::string path = std::filesystem::temp_directory_path() / "shower-fuzz-XXXXXX";
  };
  static Folder const folder;
  std::filesystem::path file = std::filesystem::path(folder.path) / name;
  std::filesystem::remove(file);  // Some file systems flush a file that is overwritten.
  std::ofstream(file, std::ios::binary) << content;
  return file;
}

}  // namespace shower::fuzz

// NOLINTNEXTLINE(misc-definitions-in-headers)
extern "C" int LLVMFuzzerTestOneInput(std::uint8_t const* data, std::size_t size) {
  try {
    shower::fuzz::parse({reinterpret_cast<char const*>(data), size});
  } catch (shower::InputError const& error) {
    shower::fuzz::require(std::string_view(error.what()).find("shower-fuzz-") != std::string::npos,
                          error.what());  // A refusal names the file.
  }
  return 0;
}
