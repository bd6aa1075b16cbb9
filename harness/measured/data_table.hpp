#pragma once

#include <string>
#include <vector>

#include "support/files.hpp"
#include "support/lists.hpp"

namespace bench::measured {

/// A CSV file with named columns and one row or more, below any title. Each method throws an
/// `InputError` that names the file, the line and the cause.
class DataTable {
 public:
  explicit DataTable(Path file);

  bool has(std::string const& column) const { return contains(names_, column); }
  Words texts(std::string const& column) const;
  std::vector<double> numbers(std::string const& column, double least, double most = 1e12) const;

 private:
  Path file_;
  char separator_ = ',';
  int line_of_names_ = 0;
  Words names_;  ///< In lower case.
  std::vector<Words> rows_;
  std::vector<int> lines_;
};

}  // namespace bench::measured
