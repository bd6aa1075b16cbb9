#include "support/files.hpp"

#include <fcntl.h>
#include <fmt/ranges.h>
#include <openssl/sha.h>
#include <sys/file.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <memory>
#include <system_error>

#include "support/error.hpp"

namespace bench {
namespace {

[[noreturn]] void fail_to_read(Path const& file, std::string_view cause) {
  throw InputError("{}: cannot read it: {}", file.string(), cause);
}

/// `read` fills a block and returns how many bytes it gave, 0 at the end.
template<class Read>
std::string read_blocks(Path const& file, std::size_t max_bytes, Read const& read) {
  std::string text;
  std::array<char, 65536> block;
  while (auto const count = read(block)) {
    text.append(block.data(), count);
    if (text.size() > max_bytes) {
      throw InputError("{}: larger than the limit of {} MiB", file.string(), max_bytes / mebibyte);
    }
  }
  return text;
}

}  // namespace

void Descriptor::close() {
  if (is_open()) ::close(std::exchange(number_, -1));
}

bool Descriptor::write_all(std::string_view text) const {
  while (!text.empty()) {
    auto const written = ::write(number_, text.data(), text.size());
    if (written < 0) return false;
    text.remove_prefix(written);
  }
  return true;
}

std::string read_file(Path const& file, std::size_t max_bytes) {
  Descriptor const input(::open(file.c_str(), O_RDONLY | O_CLOEXEC));
  if (!input.is_open()) fail_to_read(file, std::strerror(errno));
  return read_blocks(file, max_bytes, [&](auto& block) {
    auto const count = ::read(input.number(), block.data(), block.size());
    if (count < 0) fail_to_read(file, std::strerror(errno));
    return count;
  });
}

std::string read_unzipped(Path const& file, std::size_t max_bytes) {
  std::unique_ptr<gzFile_s, int (*)(gzFile)> const input(::gzopen(file.c_str(), "rbe"), ::gzclose);
  if (!input) fail_to_read(file, std::strerror(errno));
  return read_blocks(file, max_bytes, [&](auto& block) {
    int const count = ::gzread(input.get(), block.data(), block.size());
    int code = Z_OK;
    ::gzerror(input.get(), &code);
    if (code == Z_ERRNO) fail_to_read(file, std::strerror(errno));
    if (code != Z_OK) fail_to_read(file, "the gzip data is damaged or cut short");
    return count;
  });
}

std::string gzipped(std::string_view bytes) {
  constexpr int window_with_gzip_header = 16 + MAX_WBITS;
  z_stream stream{};
  if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, window_with_gzip_header, 8,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  std::string packed(::deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
  stream.avail_in = bytes.size();
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  int const code = ::deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  ::deflateEnd(&stream);
  if (code != Z_STREAM_END) throw std::runtime_error("zlib could not compress a file");
  return packed;
}

Path stored_form(Path const& file) {
  std::error_code absent;
  Path const zipped = zipped_name(file);
  return !std::filesystem::exists(file, absent) && std::filesystem::exists(zipped, absent) ? zipped
                                                                                           : file;
}

bool is_stored(Path const& file) {
  std::error_code absent;
  return std::filesystem::exists(stored_form(file), absent);
}

void write_atomically(Path const& file, std::string_view text) {
  Path const draft =
      file.parent_path() / fmt::format(".{}.{}.draft", file.filename().string(), ::getpid());
  Descriptor const output(::open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (output.is_open() && output.write_all(text) && ::fsync(output.number()) == 0 &&
      ::rename(draft.c_str(), file.c_str()) == 0) {
    return;
  }
  int const cause = errno;
  ::unlink(draft.c_str());
  throw std::system_error(cause, std::generic_category(), file.string() + ": cannot write it");
}

void write_output(Path const& file, std::string_view text) {
  if (file.has_parent_path()) std::filesystem::create_directories(file.parent_path());
  Descriptor const output(::open(file.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (output.is_open() && output.write_all(text)) return;
  throw std::system_error(errno, std::generic_category(), file.string() + ": cannot write it");
}

void remove_drafts(Path const& folder) {
  std::vector<Path> drafts;
  for (Path const& file : std::filesystem::recursive_directory_iterator(folder)) {
    if (file.extension() == ".draft" && file.filename().string().starts_with('.')) {
      drafts.push_back(file);
    }
  }
  for (Path const& draft : drafts) std::filesystem::remove(draft);
}

void make_writable_folder(Path const& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (!error && ::access(folder.c_str(), W_OK) != 0) error.assign(errno, std::generic_category());
  if (error) throw InputError("{}: cannot write there: {}", folder.string(), error.message());
}

std::vector<Path> entries_in(Path const& folder) {
  std::error_code no_folder;
  std::vector<Path> entries(std::filesystem::directory_iterator(folder, no_folder), {});
  std::ranges::sort(entries);
  return entries;
}

std::vector<Path> json_files_in(Path const& folder) {
  std::vector<Path> files = entries_in(folder);
  std::erase_if(files, [](Path const& file) {
    return file.extension() != ".json" || file.filename().string().starts_with('.');
  });
  std::ranges::sort(files, {}, [](Path const& file) { return file.stem().string(); });
  return files;
}

bool is_file_name(std::string_view name) {
  constexpr std::size_t max_bytes = 120;  // Leaves room for suffixes within the usual 255.
  auto const is_forbidden = [](unsigned char letter) { return letter == '/' || letter < ' '; };
  return !name.empty() && name.size() <= max_bytes && !name.starts_with('.') &&
         std::ranges::none_of(name, is_forbidden);
}

Descriptor lock_folder(Path const& folder, WhenLocked when_locked) {
  Descriptor lock(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!lock.is_open()) throw std::system_error(errno, std::generic_category(), folder.string());
  int const operation = when_locked == WhenLocked::wait ? LOCK_EX : LOCK_EX | LOCK_NB;
  if (::flock(lock.number(), operation) != 0 && errno == EWOULDBLOCK) lock.close();
  return lock;
}

std::string sha256(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> hash;
  SHA256(reinterpret_cast<unsigned char const*>(bytes.data()), bytes.size(), hash.data());
  return fmt::format("{:02x}", fmt::join(hash, ""));
}

}  // namespace bench
