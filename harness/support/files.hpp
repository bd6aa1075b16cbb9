#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace bench {

using Path = std::filesystem::path;

inline constexpr std::size_t mebibyte = 1 << 20;

/// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  ~Descriptor() { close(); }

  int number() const { return number_; }
  bool is_open() const { return number_ >= 0; }
  void close();

  /// False, with `errno` set, if not all of the text could be written.
  bool write_all(std::string_view text) const;

 private:
  int number_;
};

/// Throws `InputError` if the file cannot be read or is longer than `max_bytes`.
std::string read_file(Path const& file, std::size_t max_bytes);

inline std::string read_program(Path const& file) { return read_file(file, 4096 * mebibyte); }

/// As `read_file`, for a file that may be gzipped. The limit is on what comes out.
std::string read_unzipped(Path const& file, std::size_t max_bytes);

/// The same bytes always give the same result.
std::string gzipped(std::string_view bytes);

inline Path zipped_name(Path const& file) { return file.string() + ".gz"; }

/// The file or, if only that is there, its gzipped form.
Path stored_form(Path const& file);
bool is_stored(Path const& file);

/// Readers see the old content or the new, whenever the program or the machine stops.
void write_atomically(Path const& file, std::string_view text);

/// For a file that the user named. It is not renamed into place: it may be a device, or a file that
/// a CI system already has open.
void write_output(Path const& file, std::string_view text);

/// Removes what killed writers have left anywhere in a folder, which the caller has locked.
void remove_drafts(Path const& folder);

/// Makes the folder and its parents. Throws `InputError` if it cannot then be written to.
void make_writable_folder(Path const& folder);

/// What a folder holds, sorted. Empty if there is no such folder.
std::vector<Path> entries_in(Path const& folder);

/// The `.json` files of a folder, hidden ones apart, sorted. Empty if there is no such folder.
std::vector<Path> json_files_in(Path const& folder);

/// Whether the text can name one file or folder, and be printed on one line.
bool is_file_name(std::string_view name);

enum class WhenLocked { wait, give_up };

/// Locks a folder against other processes until the descriptor closes. The descriptor is not open
/// if another process holds the lock. A file system that has no locks grants every request.
Descriptor lock_folder(Path const& folder, WhenLocked when_locked);

/// SHA-256 in lower-case hexadecimal.
std::string sha256(std::string_view bytes);

}  // namespace bench
