#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "backend/run.hpp"

/// What the programs tell standard error.
namespace shower {

inline constexpr int run_failed = 1;
inline constexpr int bad_input = 2;

/// Prints one line, whatever the message quotes from a file.
void print_failure(std::string_view program, std::string message);

/// Calls `main`, and turns what it throws into one line and an exit code.
int exit_code_of(std::string_view program, std::function<int()> const& main);

void warn_of_losses(RunReport const& report);

}  // namespace shower
