#pragma once

#include <CLI/CLI.hpp>

#include "core/error.hpp"

namespace shower {

/// Returns false if the arguments asked for the help or the version, which it has printed.
inline bool parse_arguments(CLI::App& app, int argc, char** argv) try {
  app.parse(argc, argv);
  return true;
} catch (CLI::Success const& help_or_version) {
  app.exit(help_or_version);
  return false;
} catch (CLI::ParseError const& error) {
  throw InputError("{}; see --help", error.what());
}

}  // namespace shower
