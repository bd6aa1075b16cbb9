#pragma once

#include <map>
#include <string>
#include <vector>

#include "support/terminal.hpp"

namespace bench {

enum class Align { left, right };

struct Column {
  std::string heading;
  Align align = Align::left;
};

/// Texts, then figures, which align to the right, and then further texts.
std::vector<Column> figure_columns(Words const& texts, Words const& figures,
                                   Words const& remarks = {});

/// Columns of text for a terminal, or for Markdown.
class Table {
 public:
  using Tones = std::map<std::size_t, Tone>;  ///< By column.

  /// The first `keys` columns tell the rows apart.
  explicit Table(std::vector<Column> columns, std::size_t keys = 1);

  /// A cell with no tone of its own has that of its word, such as `ok` or `failed`.
  void add_row(std::vector<std::string> cells, Tones tones = {});

  /// Without those in which every cell is empty or a dash.
  Table without_empty_columns() const;

  /// It fits `line_width`. Long texts are wrapped, and the columns that still do not fit follow in
  /// further tables, each with the keys and with those rows that have something there.
  std::string text() const;

  std::string markdown() const;

 private:
  struct Row {
    Words cells;
    Tones tones{};
  };
  struct Span {
    std::size_t column;
    std::size_t width;
    std::size_t least;  ///< To which wrapping may narrow it.
  };

  Span span_of(std::size_t column) const;
  std::string text_of(std::vector<Span> spans, bool is_first) const;
  std::string lines_of_row(Row const& row, std::vector<Span> const& spans) const;

  std::vector<Column> columns_;
  std::size_t keys_;
  std::vector<Row> rows_;  ///< The headings first.
};

/// On one line, with whatever Markdown would act on escaped.
std::string markdown(std::string const& text);

/// Three significant digits or all the whole ones, without an exponent.
std::string format_figure(double value);

/// Such as `45 s`, `3 min 20 s` or `2 h 5 min`.
std::string format_duration(double seconds);

/// Such as `1 core` or `16 cores`.
std::string format_count(long count, std::string const& noun);

}  // namespace bench
