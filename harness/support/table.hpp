#pragma once

#include <string>
#include <vector>

#include "support/lists.hpp"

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
  explicit Table(std::vector<Column> columns);
  void add_row(std::vector<std::string> cells);
  std::string text() const;
  std::string markdown() const;

 private:
  std::vector<Column> columns_;
  std::vector<std::vector<std::string>> rows_;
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
