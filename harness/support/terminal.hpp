#pragma once

#include <string>
#include <string_view>

#include "support/lists.hpp"

/// Text for people to read on standard output.
namespace bench {

inline constexpr std::size_t line_width = 100;

enum class Tone { plain, heading, good, doubt, bad };

/// In its colour, if standard output is a terminal and NO_COLOR is not set.
std::string painted(std::string const& text, Tone tone);

/// The number of UTF-8 code points.
std::size_t width_of(std::string_view text);

/// One line or more, of at most that width. They end at a semicolon if they can, or else at a
/// space outside brackets, at any space, or after a `/`, a `,` or a `+`.
Words wrapped(std::string_view text, std::size_t width);

/// Wrapped, with its further lines indented, and ended by a newline.
std::string paragraph(std::string const& text, Tone tone = Tone::plain);

}  // namespace bench
