#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/files/line_reader.hpp"

namespace shower::tables {

/// Reads a text table a line at a time: its cells, their numbers, and the text around them.
class RowReader {
 public:
  struct Limits {
    std::size_t bytes;
    std::size_t lines;
    std::size_t preview_bytes;  ///< How much is read ahead, to tell the format and decimal mark.
  };

  /// A title, a line of names, or a comment without its mark.
  struct Note {
    std::string text;
    std::size_t line;
    bool is_comment;
  };

  RowReader(LineReader lines, Limits limits);

  /// Go back to the first line. After the first, the file ends with what was read ahead. After the
  /// second it is whole, and there is no going back.
  void preview() { rewind(true); }
  void start() { rewind(false); }

  /// Goes to the next line that has cells, and returns false at the end.
  bool next();
  /// The same for the next that begins with numbers. The lines before it become notes.
  bool skip_titles();
  /// Makes a note of some text of this line.
  void note_title(std::string_view text);

  [[nodiscard]] std::span<std::string_view const> cells() const { return cells_; }
  [[nodiscard]] std::string_view text() const { return text_; }  ///< Without any comment.
  [[nodiscard]] std::size_t line() const { return line_; }
  [[nodiscard]] std::vector<Note> const& notes() const { return notes_; }  ///< So far.
  [[nodiscard]] std::string const& name() const { return lines_.name(); }

  /// How many of the first cells look like numbers.
  [[nodiscard]] std::size_t leading_numbers() const;
  /// Whether the line has so many cells, if need be with each comma taken as a separator.
  bool fit_cells(std::size_t count);
  /// Fails if the last title looks like a row with a slip in it, which would be lost.
  void expect_no_lost_row() const;

  /// A cell as a finite number. `what` names it in the message.
  [[nodiscard]] double number(std::size_t cell, std::string_view what) const;
  /// A cell that is nothing but digits, or -1.
  [[nodiscard]] std::int64_t digits(std::size_t cell) const;

  /// Throws `InputError`, naming the file and a line: this one, unless it is given. 0 is none.
  [[noreturn]] void fail(std::string_view cause) const { fail_at(line_, cause); }
  [[noreturn]] void fail_at(std::size_t line, std::string_view cause) const;

 private:
  void rewind(bool previewing);
  bool read_line();
  bool next_line();
  void split_line();
  void add_note(std::string_view text, bool is_comment);
  void find_decimal_mark();
  [[nodiscard]] bool is_row() const;

  LineReader lines_;
  Limits limits_;
  std::string ahead_;      ///< The lines that were read ahead, each with a line feed.
  std::size_t place_ = 0;  ///< In them.
  bool previewing_ = true;
  std::size_t line_ = 0;
  std::string_view text_;
  std::vector<std::string_view> cells_;
  std::vector<Note> notes_;
  std::size_t note_bytes_ = 0;
  char decimal_mark_ = '.';
  bool has_points_ = false;
};

}  // namespace shower::tables
