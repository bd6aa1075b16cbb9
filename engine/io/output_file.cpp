#include "io/output_file.hpp"

#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <cstring>
#include <system_error>
#include <utility>

#include "core/error.hpp"

namespace shower {

OutputFile::OutputFile(std::filesystem::path path, std::string_view key)
    : path_(std::move(path)), partial_(fmt::format("{}.{}.partial", path_.string(), getpid())) {
  if (std::filesystem::exists(path_) && !std::filesystem::is_regular_file(path_)) {
    throw InputError("{}: {} is not a file", key, path_.string());
  }
  file_ = gzopen(partial_.c_str(), path_.extension() == ".gz" ? "wb1" : "wbT");
  if (file_ == nullptr) {
    throw InputError("{}: cannot write {}: {}", key, path_.string(), std::strerror(errno));
  }
}

OutputFile::~OutputFile() {
  if (file_ != nullptr) gzclose(file_);
  std::error_code ignored;
  std::filesystem::remove(partial_, ignored);
}

void OutputFile::write(std::string_view bytes) {
  if (gzfwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) {
    throw std::system_error(errno, std::generic_category(), "cannot write " + path_.string());
  }
}

void OutputFile::finish() {
  if (gzclose(std::exchange(file_, nullptr)) != Z_OK) {
    throw std::system_error(errno, std::generic_category(), "cannot write " + path_.string());
  }
  std::filesystem::rename(partial_, path_);
}

}  // namespace shower
