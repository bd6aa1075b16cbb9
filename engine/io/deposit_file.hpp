#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "backend/run.hpp"

struct gzFile_s;

namespace shower {

/// Writes deposits as CSV, gzipped if the name ends in `.gz`. A file that is there already stays as
/// it is until `finish`.
class DepositFile {
 public:
  /// Throws `InputError` if the file cannot be made.
  DepositFile(std::filesystem::path path, model::Detector const& detector);
  DepositFile(DepositFile const&) = delete;
  DepositFile& operator=(DepositFile const&) = delete;
  ~DepositFile();

  void write(EventDeposit const& deposit);
  void finish();

 private:
  void flush();

  std::filesystem::path path_;
  std::filesystem::path partial_;
  std::vector<std::string> names_;  ///< By volume, as CSV fields.
  std::string rows_;
  gzFile_s* file_;
};

}  // namespace shower
