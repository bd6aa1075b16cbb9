#include "io/files/output_file.hpp"

#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <cstring>
#include <random>
#include <system_error>
#include <utility>

#include "core/error.hpp"

namespace shower {

std::filesystem::path destination_of(std::filesystem::path path) {
  constexpr int most_links = 40;
  std::error_code error;
  for (int link = 0; link < most_links && std::filesystem::is_symlink(path, error); ++link) {
    path = path.parent_path() / std::filesystem::read_symlink(path);
  }
  std::filesystem::path const resolved = std::filesystem::weakly_canonical(path, error);
  return error ? path : resolved;
}

// Jobs on several machines may share a folder, and a process's number.
OutputFile::OutputFile(std::filesystem::path path, std::string_view key)
    : path_(std::move(path)),
      temporary_(fmt::format("{}.{:08x}.partial", destination_of(path_).string(),
                             std::random_device()())) {
  std::error_code absent;
  std::filesystem::file_status const older = std::filesystem::status(path_, absent);
  if (exists(older) && !is_regular_file(older)) {
    throw InputError("{}: {} is not a file", key, path_.string());
  }
  constexpr mode_t usual_mode = 0666;
  mode_t const mode = exists(older) ? static_cast<mode_t>(older.permissions()) : usual_mode;
  if (!exists(older) || ::access(path_.c_str(), W_OK) == 0) {
    descriptor_ = ::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  }
  if (descriptor_ < 0) {
    throw InputError("{}: cannot write {}: {}", key, path_.string(), std::strerror(errno));
  }
  file_ = gzdopen(descriptor_, path_.extension() == ".gz" ? "wb1" : "wbT");
}

OutputFile::~OutputFile() {
  sending_ = {};
  if (file_ != nullptr) gzclose(file_);
  discard();
}

void OutputFile::discard() const { ::unlink(temporary_.c_str()); }

void OutputFile::fail() const {
  throw std::system_error(errno, std::generic_category(), "cannot write " + path_.string());
}

void OutputFile::write(std::string_view bytes) {
  if (gzfwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail();
  note_written(bytes.size());
}

/// The disk works while the run does, and so `close` has little to wait for.
void OutputFile::note_written(std::size_t bytes) {
  constexpr std::size_t most_unsent = 32 << 20;
  if ((unsent_bytes_ += bytes) < most_unsent) return;
  if (sending_.valid() && sending_.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
    return;
  unsent_bytes_ = 0;
  sending_ =
      std::async(std::launch::async, ::sync_file_range, descriptor_, 0, 0, SYNC_FILE_RANGE_WRITE);
}

void OutputFile::close() {
  if (file_ == nullptr) return;
  sending_ = {};
  if (gzflush(file_, Z_FINISH) != Z_OK || ::fsync(descriptor_) != 0) fail();
  if (gzclose(std::exchange(file_, nullptr)) != Z_OK) fail();
}

void Replacement::add(OutputFile const& file, std::filesystem::path const& path) {
  Place place{destination_of(path), {}};
  if (std::filesystem::is_regular_file(place.path)) {
    place.older = std::filesystem::path(file.temporary()).replace_extension(".older");
    std::filesystem::rename(place.path, place.older);
    places_.push_back(place);
  }
  std::filesystem::rename(file.temporary(), place.path);
  if (place.older.empty()) places_.push_back(place);
}

void Replacement::keep() {
  for (Place const& place : std::exchange(places_, {})) {
    if (!place.older.empty()) ::unlink(place.older.c_str());
  }
}

Replacement::~Replacement() {
  for (auto const& [path, older] : places_) {
    older.empty() ? ::unlink(path.c_str()) : ::rename(older.c_str(), path.c_str());
  }
}

}  // namespace shower
