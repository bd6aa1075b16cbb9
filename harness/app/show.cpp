#include <algorithm>

#include "app/commands.hpp"
#include "results/run_folder.hpp"
#include "support/error.hpp"
#include "support/table.hpp"

namespace bench {
namespace {

constexpr char not_measured[] = "-";

/// Takes a summary, a run's folder, or a folder above runs, of which the newest is meant.
Path find_summary(Path const& given) {
  if (!std::filesystem::is_directory(given)) return given;
  if (std::filesystem::exists(given / summary_file_name)) return given / summary_file_name;
  std::vector<Path> runs = runs_in(given);
  for (auto const& system_folder : std::filesystem::directory_iterator(given)) {
    for (Path const& run : runs_in(system_folder)) runs.push_back(run);
  }
  if (runs.empty()) throw InputError("{}: no run there (no {})", given.string(), summary_file_name);
  return std::ranges::max(runs, {}, &Path::filename) / summary_file_name;
}

std::string error_cell(std::optional<Estimate> const& rate) {
  return rate && rate->sem ? fmt::format("{:.1f}%", 100 * *rate->sem / rate->mean) : not_measured;
}

std::string speedup_cell(CaseSummary const& row) {
  if (!row.speedup) return not_measured;
  std::string const factor = format_figure(row.speedup->mean) + "x";
  return row.speedup_cores ? factor + " over " + format_count(*row.speedup_cores, "core") : factor;
}

void print_header(RunHeader const& header) {
  fmt::print("Run {} on {} ({})\n", header.run, header.system.name, describe(header.detected));
  fmt::print("Suite {}: {} of about {:g} s", header.suite,
             format_count(header.effort.repeats, "repeat"), header.effort.seconds);
  if (auto const commit = header.build ? header.build->find("commit") : std::nullopt) {
    if (commit->is_text()) fmt::print("; engine at commit {:.12}", commit->text());
  }
  fmt::print("\n\n");
}

void print_cases(std::vector<CaseSummary> const& cases) {
  Table table({{"problem"},
               {"mode"},
               {"status"},
               {"primaries/s", Align::right},
               {"error", Align::right},
               {"events/s", Align::right},
               {"speedup", Align::right},
               {"digest"}});
  for (CaseSummary const& row : cases) {
    auto const& rate = row.primaries_per_s;
    table.add_row({row.key.problem, row.key.mode, name_of(row.status),
                   rate ? format_figure(rate->mean) : not_measured, error_cell(rate),
                   row.events_per_s ? format_figure(*row.events_per_s) : not_measured,
                   speedup_cell(row), row.digest.value_or(not_measured).substr(0, 16)});
  }
  fmt::print("{}\n", table.text());
  for (CaseSummary const& row : cases) {
    if (row.message) fmt::print("{}: {}: {}\n", row.key.name(), name_of(row.status), *row.message);
  }
}

void print_digests(std::vector<DigestCheck> const& checks) {
  if (checks.empty()) {
    fmt::print("Digests: no problem ran in two modes, so none were compared.\n");
  } else if (std::ranges::all_of(checks, &DigestCheck::agree)) {
    fmt::print("Digests: the modes agree on {}.\n", format_count(checks.size(), "problem"));
  }
  for (DigestCheck const& check : checks) {
    if (check.agree) continue;
    fmt::print("Digests: the modes DISAGREE on {}:", check.problem);
    for (CaseSummary const* row : check.cases) fmt::print(" {}={}", row->key.mode, *row->digest);
    fmt::print("\n");
  }
}

}  // namespace

bool print_summary(Summary const& summary, bool json) {
  auto const checks = check_digests(summary.cases);
  bool const agree = std::ranges::all_of(checks, &DigestCheck::agree);
  if (json) {
    fmt::print("{}", summary_file_text(summary));
    if (!agree) note("the modes of a problem disagree on its digest");
    return agree;
  }
  print_header(summary.header);
  print_cases(summary.cases);
  print_digests(checks);
  if (!summary.pending.empty()) {
    fmt::print("Unfinished: {} left for 'showerbench run --resume'.\n",
               format_count(summary.pending.size(), "case"));
  }
  return agree;
}

int show_command(ShowOptions const& options) {
  bool const agree = print_summary(load_summary(find_summary(options.run)), options.json);
  return agree ? exit_success : exit_failure;
}

}  // namespace bench
