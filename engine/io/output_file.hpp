#pragma once

#include <filesystem>
#include <string_view>

struct gzFile_s;

namespace shower {

/// A file that a run writes, gzipped if the name ends in `.gz`. One that is there already stays as
/// it is until `finish`.
class OutputFile {
 public:
  /// Throws `InputError`, after the input's `key`, if the file cannot be made.
  OutputFile(std::filesystem::path path, std::string_view key);
  OutputFile(OutputFile const&) = delete;
  OutputFile& operator=(OutputFile const&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  void finish();

 private:
  std::filesystem::path path_;
  std::filesystem::path partial_;
  gzFile_s* file_;
};

}  // namespace shower
