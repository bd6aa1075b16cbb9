#pragma once

#include <string>
#include <vector>

#include "io/files/output_file.hpp"
#include "transport/results/run_report.hpp"

namespace shower {

/// Writes the deposits of events as CSV.
class DepositFile {
 public:
  DepositFile(OutputFile& file, model::Detector const& detector);

  /// An event with no deposit gets a row too.
  void write(EventDeposits const& event);
  void flush();

 private:
  OutputFile& file_;
  std::vector<std::string> names_;  ///< By volume, as CSV fields.
  std::string rows_;
};

}  // namespace shower
