#include "support/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "support/error.hpp"
#include "support/words.hpp"

namespace bench {
namespace {

/// The number of UTF-8 code points.
std::size_t width_of(std::string const& text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; });
}

}  // namespace

Table::Table(std::vector<Column> columns)
    : columns_(std::move(columns)), rows_{list_of(columns_, &Column::heading)} {}

std::vector<Column> figure_columns(Words const& texts, Words const& figures, Words const& remarks) {
  auto columns = list_of(texts, [](std::string const& heading) { return Column{heading}; });
  for (std::string const& heading : figures) columns.push_back({heading, Align::right});
  for (std::string const& heading : remarks) columns.push_back({heading});
  return columns;
}

void Table::add_row(std::vector<std::string> cells) { rows_.push_back(std::move(cells)); }

std::string Table::text() const {
  std::vector<std::size_t> widths(columns_.size());
  for (auto const& row : rows_) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths.at(column) = std::max(widths.at(column), width_of(row[column]));
    }
  }
  std::string text;
  for (auto const& row : rows_) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      std::string const padding(widths[column] - width_of(row[column]), ' ');
      text += columns_[column].align == Align::left ? row[column] + padding : padding + row[column];
      text += "  ";
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

std::string Table::markdown() const {
  std::string text;
  for (auto const& row : rows_) {
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      text += column < row.size() && !row[column].empty()
                  ? "| " + bench::markdown(row[column]) + " "
                  : "| ";
    }
    text += "|\n";
    if (&row != &rows_.front()) continue;
    for (Column const& column : columns_) text += column.align == Align::left ? "|---" : "|--:";
    text += "|\n";
  }
  return text;
}

std::string markdown(std::string const& text) {
  return escaped(one_line(text), R"(\`*_[]<>|#!&~$@)");
}

std::string format_figure(double value) {
  int const exponent = value > 0 ? static_cast<int>(std::floor(std::log10(value))) : 0;
  return fmt::format("{:.{}f}", value, std::max(0, 2 - exponent));
}

std::string format_duration(double seconds) {
  long const whole = std::lround(seconds);
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
  return fmt::format("{} h {} min", whole / 3600, whole % 3600 / 60);
}

std::string format_count(long count, std::string const& noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace bench
