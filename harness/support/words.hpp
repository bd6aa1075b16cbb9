#pragma once

#include <cctype>
#include <string>
#include <string_view>

#include "support/lists.hpp"

namespace bench {

inline bool is_in_name(unsigned char letter) { return std::isalnum(letter) || letter == '_'; }

/// As `getline` gives them: a separator at the end starts no further part.
Words split(std::string const& text, char separator);

/// Those that are not empty.
Words lines_of(std::string const& text);

std::string replaced(std::string_view text, std::string_view from, std::string_view to);

/// With a backslash before each of the `special` characters.
std::string escaped(std::string_view text, std::string_view special);

/// Splits a command that the user gave to `option`, with a shell's quoting, `~` and `$VARIABLE`.
/// Throws `InputError` if it would need a shell to run.
Words split_command(std::string const& line, std::string_view option);

/// The text as one word of a shell script.
std::string shell_word(std::string_view text);

}  // namespace bench
