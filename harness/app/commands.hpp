#pragma once

#include <optional>
#include <string>
#include <vector>

#include "catalog/case.hpp"
#include "results/summary.hpp"

namespace bench {

inline constexpr int exit_success = 0;
inline constexpr int exit_failure = 1;
inline constexpr int exit_bad_input = 2;

/// Which cases, and where their files are. What is empty takes its default.
struct CatalogOptions {
  std::string system;
  std::string problems;
  std::vector<std::string> data;
  Selection selection;
};

struct ListOptions {
  CatalogOptions catalog;
  bool json = false;
};

struct DetectOptions {
  std::string name;
  std::string output;
  bool force = false;
  bool json = false;
};

struct RunOptions {
  CatalogOptions catalog;
  std::string results = "results";
  std::string engine;
  std::optional<int> repeats;
  std::optional<double> seconds;
  double timeout = 600;
  bool resume = false;
  bool retry = false;
  bool resize = false;
  bool dry_run = false;
  bool json = false;
};

struct ShowOptions {
  std::string run;
  bool json = false;
};

/// Each command returns its exit code.
int list_command(ListOptions const& options);
int detect_command(DetectOptions const& options);
int run_command(RunOptions const& options);
int show_command(ShowOptions const& options);

/// Prints what `show` does, and says whether no two modes of a problem differ in their digest.
bool print_summary(Summary const& summary, bool json);

}  // namespace bench
