#pragma once

#include <zlib.h>

#include <functional>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/vec3.hpp"
#include "io/tests/scratch.hpp"

namespace shower {

inline std::string const byte_order_mark = "\xEF\xBB\xBF";

/// The message of the `InputError` that `read` throws.
inline std::string refusal(std::function<void()> const& read) {
  try {
    read();
  } catch (InputError const& error) {
    return error.what();
  }
  return "no error";
}

/// Writes `text`, `copies` times over, as a gzip file.
inline std::filesystem::path write_gzip(std::filesystem::path const& path, std::string const& text,
                                        int copies = 1) {
  gzFile file = gzopen(path.c_str(), "wb1");
  for (int i = 0; i < copies; ++i) gzwrite(file, text.data(), text.size());
  gzclose(file);
  return path;
}

inline std::vector<double> list(Vec3d vector) { return {vector.x, vector.y, vector.z}; }

}  // namespace shower
