#pragma once

#include <CLI/CLI.hpp>
#include <string>

#include "support/lists.hpp"

/// What the program tells of its commands: in its help, and to a shell that completes them.
namespace bench {

/// Lists each command with its example.
void format_help(CLI::App& app);

/// `arguments` follow the program's name.
void give_example(CLI::App& command, std::string const& arguments);

/// The first argument with which a shell's script asks for completions. The words so far follow it.
inline constexpr std::string_view completion_request = "--complete";

/// What the last of the words may become. None where it is a file's name.
Words completions(CLI::App const& app, Words words);

}  // namespace bench
