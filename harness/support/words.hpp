#pragma once

#include <string>
#include <string_view>

#include "support/process.hpp"

namespace bench {

/// Splits a command that the user gave to `option`, with a shell's quoting, `~` and `$VARIABLE`.
/// Throws `InputError` if it would need a shell to run.
Words split_command(std::string const& line, std::string_view option);

/// The text as one word of a shell script.
std::string shell_word(std::string_view text);

}  // namespace bench
