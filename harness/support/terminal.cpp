#include "support/terminal.hpp"

#include <unistd.h>

#include <array>
#include <cstdlib>

#include "support/error.hpp"

namespace bench {
namespace {

bool starts_letter(char byte) { return (byte & 0xc0) != 0x80; }

bool wants_colour() {
  char const* const refusal = std::getenv("NO_COLOR");
  char const* const kind = std::getenv("TERM");
  return ::isatty(STDOUT_FILENO) && !(refusal && *refusal) &&
         !(kind && kind == std::string_view("dumb"));
}

/// The bytes of the first line of a text that is too wide.
std::size_t first_line_of(std::string_view text, std::size_t width) {
  std::array<std::size_t, 5> ends{};  // The last of each kind, the best kind first.
  int depth = 0;
  for (std::size_t at = 0, letters = 0; letters <= width; ++at) {
    if (!starts_letter(text[at])) continue;
    ++letters;
    if (text[at] == ' ') {
      bool const is_fitting = depth <= 0 && 2 * letters >= width;
      ends[!is_fitting ? 2 : at > 0 && text[at - 1] == ';' ? 0 : 1] = at;
    }
    if (at > 0 && std::string_view("/,+").find(text[at - 1]) != text.npos) ends[3] = at;
    ends[4] = at;
    depth += (text[at] == '(') - (text[at] == ')');
  }
  return *std::ranges::find_if(ends, [](std::size_t end) { return end > 0; });
}

}  // namespace

std::string painted(std::string const& text, Tone tone) {
  static bool const is_coloured = wants_colour();
  constexpr std::array codes = {"", "1", "32", "33", "1;31"};
  if (!is_coloured || tone == Tone::plain || text.empty()) return text;
  return fmt::format("\033[{}m{}\033[0m", codes[static_cast<std::size_t>(tone)], text);
}

std::size_t width_of(std::string_view text) { return std::ranges::count_if(text, starts_letter); }

Words wrapped(std::string_view text, std::size_t width) {
  Words lines;
  for (std::size_t left = width_of(text); left > width;) {
    std::string_view const line = text.substr(0, first_line_of(text, width));
    std::size_t const taken = line.size() + (text[line.size()] == ' ');
    lines.emplace_back(line);
    left -= width_of(text.substr(0, taken));
    text.remove_prefix(taken);
  }
  if (lines.empty() || !text.empty()) lines.emplace_back(text);
  return lines;
}

std::string paragraph(std::string const& text, Tone tone) {
  std::string const indent = "  ";
  std::size_t const width = line_width - (width_of(text) > line_width ? indent.size() : 0);
  auto const paint = [&](std::string const& line) { return painted(line, tone); };
  return joined(list_of(wrapped(one_line(text), width), paint), "\n" + indent) + "\n";
}

}  // namespace bench
