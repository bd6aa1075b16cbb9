#include "support/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "support/error.hpp"
#include "support/words.hpp"

namespace bench {
namespace {

constexpr std::size_t column_gap = 2;
constexpr std::size_t least_wrapped_width = 24;
constexpr std::size_t least_name_width = 32;

bool is_blank(std::string const& cell) { return cell.empty() || cell == "-"; }

Tone tone_of_word(std::string const& word) {
  static Words const good = {"ok",     "identical", "unchanged", "faster",
                             "agrees", "same",      "fetched",   "present"};
  static Words const doubts = {"missing", "unsupported", "suspect", "inconclusive",
                               "stale",   "skipped",     "no-url"};
  static Words const bad = {"failed", "timeout", "out-of-memory", "differs", "disagrees"};
  return contains(good, word)     ? Tone::good
         : contains(doubts, word) ? Tone::doubt
         : contains(bad, word)    ? Tone::bad
                                  : Tone::plain;
}

}  // namespace

Table::Table(std::vector<Column> columns, std::size_t keys)
    : columns_(std::move(columns)), keys_(keys), rows_{Row{list_of(columns_, &Column::heading)}} {}

std::vector<Column> figure_columns(Words const& texts, Words const& figures, Words const& remarks) {
  auto columns = list_of(texts, [](std::string const& heading) { return Column{heading}; });
  for (std::string const& heading : figures) columns.push_back({heading, Align::right});
  for (std::string const& heading : remarks) columns.push_back({heading});
  return columns;
}

void Table::add_row(std::vector<std::string> cells, Tones tones) {
  cells.resize(columns_.size());
  rows_.push_back({list_of(cells, one_line), std::move(tones)});
}

Table Table::without_empty_columns() const {
  Table kept({}, keys_);
  kept.rows_.resize(rows_.size());
  for (std::size_t column = 0; column < columns_.size(); ++column) {
    auto const lacks_it = [&](Row const& row) { return is_blank(row.cells[column]); };
    if (column >= keys_ && std::all_of(rows_.begin() + 1, rows_.end(), lacks_it)) continue;
    for (std::size_t index = 0; index < rows_.size(); ++index) {
      Row const& row = rows_[index];
      kept.rows_[index].cells.push_back(row.cells[column]);
      if (row.tones.contains(column))
        kept.rows_[index].tones[kept.columns_.size()] = row.tones.at(column);
    }
    kept.columns_.push_back(columns_[column]);
  }
  return kept;
}

Table::Span Table::span_of(std::size_t column) const {
  std::size_t width = 0;
  for (Row const& row : rows_) width = std::max(width, width_of(row.cells[column]));
  bool const is_prose = columns_[column].align == Align::left && column >= keys_;
  return {column, width, std::min(width, is_prose ? least_wrapped_width : least_name_width)};
}

std::string Table::text() const {
  std::string text;
  std::vector<Span> spans;
  for (std::size_t column = 0; column < columns_.size(); ++column) {
    Span const span = span_of(column);
    double const needed = sum_of(spans, &Span::least) + column_gap * spans.size() + span.least;
    if (needed > line_width && spans.size() > keys_) {
      text += text_of(spans, text.empty());
      spans.resize(keys_);
    }
    spans.push_back(span);
  }
  return text + text_of(spans, text.empty());
}

std::string Table::text_of(std::vector<Span> spans, bool is_first) const {
  while (sum_of(spans, &Span::width) + column_gap * (spans.size() - 1) > line_width) {
    // Prose gives way before a name does.
    --std::ranges::max_element(spans, {}, [&](Span const& span) {
        return std::tuple(span.width > span.least, span.column >= keys_, span.width);
      })->width;
  }
  std::string text = lines_of_row(rows_.front(), spans);
  bool has_rows = false;
  for (Row const& row : std::span(rows_).subspan(1)) {
    auto const has_cell = [&](Span const& span) {
      return span.column >= keys_ && !is_blank(row.cells[span.column]);
    };
    if (!is_first && std::ranges::none_of(spans, has_cell)) continue;
    text += lines_of_row(row, spans);
    has_rows = true;
  }
  return is_first ? text : has_rows ? "\n" + text : "";
}

std::string Table::lines_of_row(Row const& row, std::vector<Span> const& spans) const {
  auto cells =
      list_of(spans, [&](Span const& span) { return wrapped(row.cells[span.column], span.width); });
  std::string text;
  // A name that is too long gets a line of its own, where it can be searched for.
  if (cells.front().size() > 1) {
    text = joined(wrapped(row.cells.front(), line_width), "\n") + "\n";
    cells.front().clear();
  }
  auto const tone_of = [&](std::size_t column) {
    if (&row == &rows_.front()) return Tone::heading;
    if (row.tones.contains(column)) return row.tones.at(column);
    return column < keys_ ? Tone::plain : tone_of_word(row.cells[column]);
  };
  for (std::size_t line = 0; line < std::ranges::max(list_of(cells, std::ranges::size)); ++line) {
    for (std::size_t index = 0; index < spans.size(); ++index) {
      std::string const part = line < cells[index].size() ? cells[index][line] : "";
      std::string const padding(spans[index].width - width_of(part), ' ');
      std::string const shown = painted(part, tone_of(spans[index].column));
      text +=
          columns_[spans[index].column].align == Align::left ? shown + padding : padding + shown;
      text.append(column_gap, ' ');
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

std::string Table::markdown() const {
  std::string text;
  for (Row const& row : rows_) {
    for (std::string const& cell : row.cells)
      text += cell.empty() ? "| " : "| " + bench::markdown(cell) + " ";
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
