#include "io/tables/row_reader.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/files/text_file.hpp"

namespace shower::tables {
namespace {

constexpr std::size_t max_cells = 1000;
constexpr std::size_t max_note_bytes = mebibyte;
constexpr std::string_view all_digits = "0123456789";

bool is_blank(char c) { return c == ' ' || c == '\t'; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// The pieces between separators that stand outside quotes, trimmed, less the empty ones.
void split_cells(std::string_view text, std::vector<std::string_view>& cells, auto separates) {
  auto const is_padding = [](char c) { return is_blank(c) || c == '"'; };
  cells.clear();
  char const* const last = text.data() + text.size();
  for (char const* next = text.data(); next != last && cells.size() < max_cells;) {
    char const* start = next;
    for (bool quoted = false; next != last && (quoted || !separates(*next)); ++next) {
      quoted ^= *next == '"';
    }
    char const* end = next;
    if (next != last) ++next;
    while (start != end && is_padding(*start)) ++start;
    while (start != end && is_padding(end[-1])) --end;
    if (start != end) cells.emplace_back(start, end);
  }
}

bool is_comma_or_blank(char c) { return c == ',' || is_blank(c); }

/// A comma separates only where nothing else does, since it may be a decimal mark.
void split_row(std::string_view text, std::vector<std::string_view>& cells) {
  if (text.find(';') != text.npos || text.find('|') != text.npos) {
    return split_cells(text, cells, [](char c) { return c == ';' || c == '|'; });
  }
  split_cells(text, cells, [](char c) { return is_blank(c); });
  if (text.find(',') == text.npos) return;
  auto const has_loose_comma = [](auto cell) { return cell.front() == ',' || cell.back() == ','; };
  auto const has_words = [](char c) { return c > '9' && c != 'e' && c != 'E' && c != 'D'; };
  if (std::ranges::any_of(text, has_words) && text.find('\t') == text.npos) {
    split_cells(text, cells, [](char c) { return c == ','; });
    if (cells.size() > 2 || text.find(' ') == text.npos) return;
    split_cells(text, cells, [](char c) { return is_blank(c); });
  }
  if (cells.size() == 1 || std::ranges::any_of(cells, has_loose_comma)) {
    split_cells(text, cells, [](char c) { return is_comma_or_blank(c); });
  }
}

/// Unlike a date, a rule of dashes or "60Co".
bool looks_numeric(std::string_view cell) {
  if (cell.find_first_not_of("0123456789+-.,eEdD%()") != cell.npos) return false;
  std::size_t const first = cell.find_first_not_of("+-.,(");
  if (first == cell.npos || !is_digit(cell[first])) return false;
  return cell.find(',') != cell.npos || std::ranges::count(cell.substr(first), '-') < 2;
}

/// Whether the mark at `place` could group thousands.
bool may_group(std::string_view cell, std::size_t place) {
  std::size_t const after = std::min(cell.find_first_not_of(all_digits, place + 1), cell.size());
  std::size_t const first = cell.find_first_of(all_digits);
  std::size_t const before = cell.substr(0, place).find_last_not_of(all_digits) + 1;
  return after == place + 4 && first < place && cell[first] != '0' && place - before <= 3 &&
         cell.find_first_of("eEdD") == cell.npos;
}

/// Fortran writes a D for the E, and neither before an exponent of three digits.
void respell_exponent(std::string& number) {
  std::ranges::replace_if(
      number, [](char c) { return c == 'd' || c == 'D' || c == 'E'; }, 'e');
  std::size_t const sign = number.find_last_of("+-");
  if (sign != number.npos && sign + 4 == number.size() && number.find('.') < sign &&
      is_digit(number[sign - 1])) {
    number.insert(sign, "e");
  }
}

}  // namespace

RowReader::RowReader(LineReader lines, Limits limits) : lines_(std::move(lines)), limits_(limits) {
  while (ahead_.size() <= limits_.preview_bytes && read_line()) (ahead_ += lines_.text()) += '\n';
  find_decimal_mark();
}

void RowReader::find_decimal_mark() {
  if (ahead_.find(',') == ahead_.npos) return;
  while (next()) {
    if (!is_row()) continue;
    for (std::string_view const cell : cells_) {
      std::size_t const last = cell.find_last_of(".,");
      if (last == cell.npos || !looks_numeric(cell)) continue;
      if (cell[last] == '.') {
        has_points_ = true;
      } else if (cell.find(',') == last && (!may_group(cell, last) || cell.find('.') < last)) {
        decimal_mark_ = ',';
      }
    }
  }
}

void RowReader::rewind(bool previewing) {
  previewing_ = previewing;
  place_ = line_ = note_bytes_ = 0;
  notes_.clear();
}

bool RowReader::read_line() {
  if (!lines_.next_text()) return false;
  if (lines_.line() > limits_.lines || lines_.bytes() > limits_.bytes) {
    lines_.fail(fmt::format("the file is past the limit of {} lines or {} MiB", limits_.lines,
                            limits_.bytes / mebibyte));
  }
  return true;
}

bool RowReader::next_line() {
  if (place_ < ahead_.size()) {
    text_ = std::string_view(ahead_).substr(place_, ahead_.find('\n', place_) - place_);
    place_ += text_.size() + 1;
  } else {
    if (previewing_ || !read_line()) return false;
    text_ = lines_.text();
  }
  ++line_;
  return true;
}

void RowReader::split_line() {
  std::size_t mark = text_.find('#');
  // COMSOL's and MATLAB's comments, Fortran's and C's.
  if (std::string_view const rest =
          text_.substr(std::ranges::find_if_not(text_, is_blank) - text_.begin());
      rest.starts_with('%') || rest.starts_with('!') || rest.starts_with("//")) {
    mark = text_.size() - rest.size();
  }
  if (mark != text_.npos) {
    std::string_view const comment = text_.substr(mark);
    for (std::string_view const error :
         {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"}) {
      if (comment.starts_with(error)) {
        fail(fmt::format("a cell holds the spreadsheet's error {}", error));
      }
    }
    add_note(comment.substr(std::min(comment.find_first_not_of("#%!/"), comment.size())), true);
    text_ = text_.substr(0, mark);
  }
  split_row(text_, cells_);
}

bool RowReader::next() {
  while (next_line()) {
    if (text_.empty()) continue;
    split_line();
    if (!cells_.empty()) return true;
  }
  cells_.clear();
  return false;
}

void RowReader::add_note(std::string_view text, bool is_comment) {
  note_bytes_ += text.size() + 1;
  if (note_bytes_ <= max_note_bytes) notes_.push_back({std::string(text), line_, is_comment});
}

void RowReader::note_title(std::string_view text) {
  add_note(text, false);
  if (note_bytes_ > max_note_bytes) {
    fail(fmt::format("the text before the first row is past the limit of {} MiB",
                     max_note_bytes / mebibyte));
  }
}

std::size_t RowReader::leading_numbers() const {
  return std::ranges::find_if_not(cells_, looks_numeric) - cells_.begin();
}

bool RowReader::is_row() const {
  return looks_numeric(cells_[0]) && (cells_.size() == 1 || looks_numeric(cells_[1]));
}

bool RowReader::skip_titles() {
  while (next()) {
    if (is_row()) return true;
    note_title(text_);
  }
  return false;
}

bool RowReader::fit_cells(std::size_t count) {
  if (cells_.size() < count && text_.find(';') == text_.npos && decimal_mark_ == '.') {
    split_cells(text_, cells_, is_comma_or_blank);
  }
  return cells_.size() == count;
}

void RowReader::expect_no_lost_row() const {
  auto const last = std::ranges::find(notes_.rbegin(), notes_.rend(), false, &Note::is_comment);
  if (last == notes_.rend()) return;
  std::vector<std::string_view> cells;
  split_row(last->text, cells);
  auto const numbers = static_cast<std::size_t>(std::ranges::count_if(cells, looks_numeric));
  bool const has_label = cells.size() == cells_.size() + 1 && numbers == cells_.size() &&
                         !looks_numeric(cells.front());
  if (!has_label && (cells.size() != cells_.size() || 2 * numbers < cells.size())) return;
  // "80 kVp" is a title.
  std::string const word = lower_case(cells.back());
  if (word.starts_with("kv") || word == "mv" || word.ends_with("ev")) return;
  fail_at(last->line, fmt::format("'{:.40}' is not a number; if this is no row, begin it with #",
                                  *std::ranges::find_if_not(cells, looks_numeric)));
}

double RowReader::number(std::size_t index, std::string_view what) const {
  if (index >= cells_.size()) fail(fmt::format("the line ends before its {}", what));
  std::string_view cell = cells_[index];
  if (cell.starts_with('+')) cell.remove_prefix(1);
  double value = 0;
  auto const parse = [&](std::string_view text) {
    auto const [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (end != text.data() + text.size()) return false;
    // A filtered spectrum's tail may be too small for a double.
    if (error == std::errc::result_out_of_range) return text.find("e-") != text.npos;
    return error == std::errc() && std::isfinite(value);
  };
  if (decimal_mark_ == '.' && parse(cell)) return value;

  auto const refuse = [&](char const* cause) {
    fail(fmt::format("the {} '{:.40}' {}", what, cells_[index], cause));
  };
  std::string plain;
  for (std::size_t i = 0; i < cell.size(); ++i) {
    bool const is_mark = cell[i] == '.' || cell[i] == ',';
    if (!is_mark || cell[i] == decimal_mark_) {
      plain += is_mark ? '.' : cell[i];
    } else if (cell.size() > 100 || !may_group(cell, i)) {
      refuse("is not a number with the decimal mark of the other rows");
    } else if (decimal_mark_ == '.' && !has_points_) {
      refuse("has a comma that may be a decimal mark or group thousands; write it without");
    }
  }
  bool const is_percentage = plain.ends_with('%');
  if (is_percentage) plain.pop_back();
  respell_exponent(plain);
  value = 0;
  if (!parse(plain)) refuse("is not a number");
  return is_percentage ? value / 100 : value;
}

std::int64_t RowReader::digits(std::size_t index) const {
  if (index >= cells_.size()) return -1;
  std::string_view const cell = cells_[index];
  std::int64_t value = -1;
  if (std::ranges::all_of(cell, is_digit)) {
    std::from_chars(cell.data(), cell.data() + cell.size(), value);
  }
  return value;
}

void RowReader::fail_at(std::size_t line, std::string_view cause) const {
  if (line == 0) throw InputError("{}: {}", name(), cause);
  lines_.fail_at(line, cause);
}

}  // namespace shower::tables
