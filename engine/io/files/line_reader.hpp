#pragma once

#include <charconv>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "io/files/text_file.hpp"

namespace shower {

/// Reads a text file, gzipped or not, a line at a time, and cuts each into words. Lines may end in
/// LF, CR LF or CR.
class LineReader {
 public:
  /// Words are separated by white space and by any of `separators`. `-` is standard input.
  explicit LineReader(std::filesystem::path const& path, std::string_view separators = {});

  /// Goes to the next line, and returns false at the end of the file.
  bool next();
  /// The same, without cutting it into words.
  bool next_text();
  /// The start of what is yet to be read: at first, 64 KiB of the file.
  [[nodiscard]] std::string_view ahead() const { return std::string_view(buffer_).substr(start_); }

  [[nodiscard]] std::vector<std::string_view> const& words() const { return words_; }
  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] std::size_t line() const { return line_; }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }  ///< Read so far, unzipped.

  /// A word as a finite number of this type. `what` names it in the message.
  template<class Number>
  [[nodiscard]] Number number(std::size_t word, std::string_view what) const {
    if (word >= words_.size()) fail(fmt::format("the line ends before its {}", what));
    std::string_view text = words_[word];
    if (text.starts_with('+')) text.remove_prefix(1);
    Number value{};
    auto const [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || value * 0 != 0) {
      fail(fmt::format("the {} must be a {}, not '{:.40}'", what,
                       std::is_integral_v<Number> ? "whole number" : "number", words_[word]));
    }
    return value;
  }

  /// Throws `InputError`, naming the file and a line: this one, unless it is given.
  [[noreturn]] void fail(std::string_view cause) const { fail_at(line_, cause); }
  [[noreturn]] void fail_at(std::size_t line, std::string_view cause) const;
  [[nodiscard]] std::string const& name() const { return name_; }

 private:
  bool refill();

  std::string name_;
  GzipFile file_;
  std::vector<char> is_separator_;
  std::string buffer_;
  std::size_t start_ = 0;  ///< Of the next line, in the buffer.
  bool after_return_ = false;
  std::size_t line_ = 0;
  std::size_t bytes_ = 0;
  std::string_view text_;
  std::vector<std::string_view> words_;
};

std::string lower_case(std::string_view word);

}  // namespace shower
