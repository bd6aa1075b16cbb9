#pragma once

#include <filesystem>
#include <future>
#include <string_view>
#include <vector>

struct gzFile_s;

namespace shower {

/// A file that a run writes, gzipped if the name ends in `.gz`. It has a temporary name until a
/// `Replacement` takes it, and is removed if none does.
class OutputFile {
 public:
  /// Throws `InputError`, after the input's `key`, if the file cannot be made.
  OutputFile(std::filesystem::path path, std::string_view key);
  OutputFile(OutputFile const&) = delete;
  OutputFile& operator=(OutputFile const&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  /// For what a library has written to `temporary`.
  void note_written(std::size_t bytes);
  /// Returns once all of it is on the disk. A second call does nothing.
  void close();
  /// Any thread may call it, for a process that is about to end.
  void discard() const;

  [[nodiscard]] std::filesystem::path const& path() const { return path_; }
  [[nodiscard]] std::filesystem::path const& temporary() const { return temporary_; }

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::filesystem::path temporary_;
  int descriptor_ = -1;
  gzFile_s* file_ = nullptr;
  std::size_t unsent_bytes_ = 0;
  std::future<int> sending_;  ///< To the disk. To replace it is to wait for it.
};

/// Puts files in the places of older ones. Unless it is kept, it is undone when it ends.
class Replacement {
 public:
  Replacement() = default;
  Replacement(Replacement const&) = delete;
  Replacement& operator=(Replacement const&) = delete;
  ~Replacement();

  /// `file` is closed. If `path` is a symbolic link, what it points to is replaced.
  void add(OutputFile const& file, std::filesystem::path const& path);
  void keep();

 private:
  struct Place {
    std::filesystem::path path;
    std::filesystem::path older;  ///< Where the file that was there waits. Empty if none was.
  };

  std::vector<Place> places_;
};

/// Where a path leads, even through a symbolic link to a file that is not there yet.
std::filesystem::path destination_of(std::filesystem::path path);

}  // namespace shower
