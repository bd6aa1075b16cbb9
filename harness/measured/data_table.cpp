#include "measured/data_table.hpp"

#include <boost/algorithm/string/case_conv.hpp>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "support/error.hpp"
#include "support/words.hpp"

namespace bench::measured {
namespace {

Words cells_of(std::string const& line, char separator) {
  Words cells(1);
  bool is_quoted = false;
  for (char const letter : line) {
    if (letter == '"') {
      is_quoted = !is_quoted;
    } else if (letter == separator && !is_quoted) {
      cells.emplace_back();
    } else {
      cells.back() += letter;
    }
  }
  for (std::string& cell : cells) {
    cell.erase(cell.find_last_not_of(" \t") + 1);
    cell.erase(0, cell.find_first_not_of(" \t"));
  }
  return cells;
}

char separator_of(std::string const& line) {
  for (char const separator : {';', '\t'}) {
    if (line.find(separator) != std::string::npos) return separator;
  }
  return ',';
}

/// NaN if it is none. A comma is a decimal one, unless commas part the cells.
double number_in(std::string const& cell, char separator) {
  std::string const text = separator == ',' ? cell : replaced(cell, ",", ".");
  char* end = nullptr;
  double const value = std::strtod(text.c_str(), &end);
  return text.empty() || *end != '\0' ? NAN : value;
}

bool has_number(std::string const& line) {
  char const separator = separator_of(line);
  return std::ranges::any_of(cells_of(line, separator), [&](std::string const& cell) {
    return !std::isnan(number_in(cell, separator));
  });
}

}  // namespace

DataTable::DataTable(Path file) : file_(std::move(file)) {
  std::string const text = replaced(read_file(file_, mebibyte), "\xEF\xBB\xBF", "");
  int number = 0;
  for (std::string const& line : split(replaced(replaced(text, "\r\n", "\n"), "\r", "\n"), '\n')) {
    ++number;
    bool const is_empty = line.find_first_not_of(" \t,;\"") == std::string::npos;
    // A spreadsheet's #N/A is no comment.
    if (is_empty || line.starts_with("# ") || (names_.empty() && line.starts_with('#'))) continue;
    if (names_.empty() || (rows_.empty() && !has_number(line))) {
      separator_ = separator_of(line);
      names_ = cells_of(boost::to_lower_copy(line), separator_);
      line_of_names_ = number;
      continue;
    }
    Words const cells = cells_of(line, separator_);
    if (cells.size() != names_.size()) {
      throw InputError("{}:{}: expected {} values, one for each name of line {}, found {}",
                       file_.string(), number, names_.size(), line_of_names_, cells.size());
    }
    rows_.push_back(cells);
    lines_.push_back(number);
  }
  if (rows_.empty()) throw InputError("{}: expected a line of names, and rows", file_.string());
}

Words DataTable::texts(std::string const& column) const {
  if (auto const count = std::ranges::count(names_, column); count != 1) {
    throw InputError("{}:{}: {} column is named '{}' in the last line before the numbers",
                     file_.string(), line_of_names_, count == 0 ? "no" : "more than one", column);
  }
  auto const index = std::ranges::find(names_, column) - names_.begin();
  return list_of(rows_, [&](Words const& row) { return row[index]; });
}

std::vector<double> DataTable::numbers(std::string const& column, double least, double most) const {
  std::vector<double> values;
  for (std::string const& text : texts(column)) {
    double const value = number_in(text, separator_);
    if (!(value >= least && value <= most)) {
      throw InputError("{}:{}: {}: expected a number from {:g} to {:g}, found '{:.40}'",
                       file_.string(), lines_[values.size()], column, least, most, text);
    }
    values.push_back(value);
  }
  return values;
}

}  // namespace bench::measured
