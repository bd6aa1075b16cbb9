#include "measured/data_table.hpp"

#include <cstdlib>
#include <utility>

#include "support/error.hpp"
#include "support/words.hpp"

namespace bench::measured {
namespace {

Words cells_of(std::string const& line) {
  Words cells(1);
  bool is_quoted = false;
  for (char const letter : line) {
    if (letter == '"') {
      is_quoted = !is_quoted;
    } else if (letter == ',' && !is_quoted) {
      cells.emplace_back();
    } else {
      cells.back() += letter;
    }
  }
  for (std::string& cell : cells) {
    cell.erase(cell.find_last_not_of(" \t\r") + 1);
    cell.erase(0, cell.find_first_not_of(" \t"));
  }
  return cells;
}

}  // namespace

DataTable::DataTable(Path file) : file_(std::move(file)) {
  int number = 0;
  for (std::string const& line :
       split(replaced(read_file(file_, mebibyte), "\xEF\xBB\xBF", ""), '\n')) {
    ++number;
    Words const cells = cells_of(line);
    if (line.starts_with('#') || joined(cells, "").empty()) continue;
    if (names_.empty()) {
      names_ = cells;
      continue;
    }
    if (cells.size() != names_.size()) {
      throw InputError("{}:{}: expected {} values between commas, found {}", file_.string(), number,
                       names_.size(), cells.size());
    }
    rows_.push_back(cells);
    lines_.push_back(number);
  }
  if (rows_.empty()) throw InputError("{}: expected a line of names, and rows", file_.string());
}

Words DataTable::texts(std::string const& column) const {
  if (!has(column)) throw InputError("{}: no column is named '{}'", file_.string(), column);
  auto const index = std::ranges::find(names_, column) - names_.begin();
  return list_of(rows_, [&](Words const& row) { return row[index]; });
}

std::vector<double> DataTable::numbers(std::string const& column, double least, double most) const {
  std::vector<double> values;
  for (std::string const& text : texts(column)) {
    char* end = nullptr;
    double const value = std::strtod(text.c_str(), &end);
    if (text.empty() || *end != '\0' || !(value >= least && value <= most)) {
      throw InputError("{}:{}: {}: expected a number from {:g} to {:g}, found '{:.40}'",
                       file_.string(), lines_[values.size()], column, least, most, text);
    }
    values.push_back(value);
  }
  return values;
}

}  // namespace bench::measured
