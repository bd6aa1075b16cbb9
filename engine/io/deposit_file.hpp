#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "backend/run.hpp"
#include "io/output_file.hpp"

namespace shower {

/// Writes deposits as CSV, gzipped if the name ends in `.gz`. A file that is there already stays as
/// it is until `finish`.
class DepositFile {
 public:
  /// Throws `InputError` if the file cannot be made.
  DepositFile(std::filesystem::path path, model::Detector const& detector);

  void write(EventDeposit const& deposit);
  void finish();

 private:
  void flush();

  OutputFile file_;
  std::vector<std::string> names_;  ///< By volume, as CSV fields.
  std::string rows_;
};

}  // namespace shower
