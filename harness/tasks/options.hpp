#pragma once

#include <optional>
#include <string>
#include <vector>

#include "catalog/case.hpp"
#include "results/summary.hpp"

namespace bench {

/// Which cases, and where their files are. What is empty takes its default.
struct CatalogOptions {
  std::string system;
  Words problems;  ///< Their folders.
  bool with_shipped = false;
  std::vector<std::string> data;
  Selection selection;
  std::string engine;
  std::string adapter;
  std::string program;  ///< What a build makes, which stands for `engine`.
};

/// Of each command that starts engines.
struct MeasureOptions {
  CatalogOptions catalog;
  Words command_line;  ///< This program's own, without its name.
  std::string launcher;
  std::string results = "results";  ///< `bisect` and `gate` store none.
  std::string work = ".showerbench";
  double timeout = 600;
  bool no_instructions = false;  ///< Only `nightly`, `bisect` and `gate` count them.
  bool json = false;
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

struct RunOptions : MeasureOptions {
  std::optional<int> repeats;
  std::optional<double> seconds;
  bool resume = false;
  bool retry = false;
  bool resize = false;
  bool no_tuning = false;
  bool no_energy = false;
  bool dry_run = false;
  bool is_nightly = false;
};

struct FetchOptions {
  CatalogOptions catalog;
  std::string data;
  bool dry_run = false;
  bool json = false;
};

struct ShowOptions {
  std::string run;
  Words filters;
  bool json = false;
};

struct VersusOptions {
  std::string a;
  std::string b;
  std::string results = "results";
  Words filters;
  bool json = false;
};

struct PruneOptions {
  std::string results;
  std::string system;
  int keep = 0;
  bool dry_run = false;
  bool json = false;
};

struct CompletionOptions {
  std::string shell;
};

/// Where verdicts go.
struct VerdictOutput {
  std::string junit;
  std::string markdown;
  bool quiet = false;
  bool json = false;
};

struct CompareOptions {
  std::string old_run;
  std::string new_run;
  VerdictOutput output;
};

/// Which systems' stored runs.
struct StoreOptions {
  std::string results = "results";
  std::string system;
  bool all = false;
  double max_age = 36;  ///< In hours.
};

struct CheckOptions {
  StoreOptions store;
  Words filters;
  std::string on_bad;
  VerdictOutput output;
};

struct AcceptOptions {
  StoreOptions store;
  std::vector<std::string> filters;
  std::string reason;
  Words aspects;
  bool undo = false;
};

struct HistoryOptions {
  StoreOptions store;
  std::vector<std::string> filters;
  bool json = false;
};

struct ReportOptions {
  StoreOptions store;
  std::string output = "report.html";
};

struct ConfirmOptions : MeasureOptions {
  std::string previous;
};

struct BuildOptions {
  std::string source = ".";
  std::vector<std::string> commands;
};

struct NightlyOptions : RunOptions {
  BuildOptions build;
  VerdictOutput output;
  std::string on_bad;
  std::string report = ReportOptions().output;
  bool no_report = false;
};

struct BisectOptions : MeasureOptions {
  std::string range;
  BuildOptions build;
  std::string aspect;
  double seconds = 3;
};

struct GateOptions : MeasureOptions {
  std::string range;
  BuildOptions build;
  VerdictOutput output;
  double seconds = 1.5;
};

/// Of a command that measures one case in many ways.
struct StudyOptions : MeasureOptions {
  std::string plots;
};

struct TuneOptions : StudyOptions {
  std::optional<double> budget;
  std::optional<double> memory;  ///< In GB.
  std::optional<double> seconds;
  int pairs = 6;
  Words start;
  Words values;
  bool sweep = false;
  std::optional<double> accuracy;  ///< In percent.
  std::vector<double> range_cuts = {0.02, 0.2, 0.7, 2};
  bool resume = false;
};

struct ScaleOptions : StudyOptions {
  Words over;
  Words kinds;
  std::vector<int> threads;
  std::vector<int> ranks;
  std::optional<int> threads_per_rank;
  int nodes = 1;
  std::string mpirun = "mpirun --oversubscribe --bind-to none --map-by node";
  int repeats = 3;
  double seconds = 1;
};

struct ProfileOptions : MeasureOptions {
  std::string name;
  std::string run;
  double seconds = 3;
  int top = 4;
  std::string ncu;
  std::string timeline;
  bool no_profilers = false;
  bool dry_run = false;
};

struct ImportOptions {
  std::string folder;
  std::string results = "results";
  std::string system;
  std::string cpu;
  std::string gpu;
  std::optional<int> cores;
  std::string date;
  std::string commit;
  bool json = false;
};

struct ValidateOptions {
  CatalogOptions catalog;
  std::string list;  ///< Empty for both.
  bool measured = false;
  std::string references;
  bool fresh = false;
  bool store = false;
  std::string mode{cpu_mode};
  std::string navigator = Case().navigator;
  std::string precision = Case().precision;
  std::optional<int> threads;
  double fraction = 1;
  Words scale;
  double timeout = 36000;
  std::string output;
  std::string markdown;
  std::string plots;
  bool json = false;
};

struct TryOptions {
  std::string input;
  double seconds = 60;
  std::optional<int> threads;
  std::string plots;
  bool no_plots = false;
  std::string engine;
  bool json = false;
};

struct DigestsOptions {
  CatalogOptions catalog;
  Words modes;
  std::string file;
  bool store = false;
  std::optional<int> threads;
  double timeout = 3600;
  bool json = false;
};

}  // namespace bench
