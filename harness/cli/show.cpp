#include <algorithm>
#include <set>

#include "cli/commands.hpp"
#include "results/run_folder.hpp"
#include "support/error.hpp"
#include "support/table.hpp"

namespace bench {
namespace {

constexpr char not_measured[] = "-";

std::string cell(std::optional<double> value) {
  return value ? format_figure(*value) : not_measured;
}

std::string error_cell(std::optional<Estimate> const& rate) {
  return rate && rate->sem ? fmt::format("{:.1f}%", 100 * *rate->sem / rate->mean) : not_measured;
}

std::string factor_cell(std::optional<Speedup> const& speedup, bool with_error) {
  if (!speedup) return not_measured;
  std::string const text = format_figure(speedup->factor.mean) + "x";
  return with_error && speedup->factor.sem ? text + " ± " + error_cell(speedup->factor) : text;
}

std::string speedup_cell(std::optional<Speedup> const& speedup, bool with_error) {
  std::string const text = factor_cell(speedup, with_error);
  return speedup && speedup->cores ? text + " over " + format_count(*speedup->cores, "core") : text;
}

/// Cases that lack the same thing, such as Geant4, share a line.
void print_messages(std::vector<CaseSummary> const& cases) {
  constexpr std::size_t most_named = 3;
  std::vector<std::pair<std::string, Words>> groups;
  for (CaseSummary const& row : cases) {
    if (!row.message) continue;
    std::string const text = name_of(row.status) + ": " + *row.message;
    auto group = std::ranges::find(groups, text, [](auto const& each) { return each.first; });
    if (group == groups.end() || was_tried(row.status))
      group = groups.insert(groups.end(), {text, {}});
    group->second.push_back(row.key.name());
  }
  for (auto const& [text, names] : groups) {
    if (names.size() > most_named) {
      fmt::print("{} and {} more: {}\n", names.front(), names.size() - 1, text);
    } else {
      for (std::string const& name : names) fmt::print("{}: {}\n", name, text);
    }
  }
}

void print_header(RunHeader const& header) {
  fmt::print("Run {} on {} ({})\n", header.run, header.system.name, describe(header.detected));
  if (header.imported) {
    fmt::print("Imported from the {} suite", *header.imported);
  } else {
    fmt::print("Suite {}: {} of about {:g} s", header.suite,
               format_count(header.effort.repeats, "repeat"), header.effort.seconds);
  }
  if (auto const commit = header.commit()) fmt::print("; engine at commit {:.12}", *commit);
  auto const* const engine = header.find_engine(Case().engine);
  if (engine && engine->geant4) fmt::print("; Geant4 {}", one_line(*engine->geant4));
  fmt::print("\n\n");
}

void print_energy(std::vector<CaseSummary> const& cases) {
  if (std::ranges::none_of(cases, [](auto const& row) { return row.energy.has_value(); })) return;
  Table table(figure_columns({"case"}, {"events/Wh", "GPU W", "CPU W", "GPU MHz"}, {"disturbed"}));
  for (CaseSummary const& row : cases) {
    if (!row.energy) continue;
    Energy const& energy = *row.energy;
    auto const cause = energy.disturbance();
    table.add_row({one_line(row.key.name()), cell(row.events_per_wh), cell(energy.gpu_watts),
                   cell(energy.cpu_watts), cell(energy.clock_mhz),
                   cause                               ? one_line("YES: " + *cause)
                   : energy.is_disturbed().has_value() ? "no"
                                                       : not_measured});
  }
  fmt::print("{}\n", table.text());
}

void print_cases(std::vector<CaseSummary> const& cases) {
  Words figures = {"primaries/s", "error", "events/s", "speedup"};
  auto const add_speedup = [&](char const* heading, std::optional<Speedup> CaseSummary::*speedup) {
    bool const is_there =
        std::ranges::any_of(cases, [&](auto const& row) { return (row.*speedup).has_value(); });
    if (is_there) figures.emplace_back(heading);
    return is_there;
  };
  bool const has_geant4 = add_speedup("speedup over g4", &CaseSummary::speedup_g4);
  bool const has_single = add_speedup("over double", &CaseSummary::speedup_double);
  bool const has_surfaces = add_speedup("over solids", &CaseSummary::speedup_solids);
  auto columns = figure_columns({"problem", "mode", "status"}, figures, {"digest"});
  bool const is_divided =
      std::ranges::any_of(cases, [](auto const& row) { return row.instances > 1; });
  if (is_divided)
    columns.insert(columns.end(), {{"tasks", Align::right}, {"node's events/s", Align::right}});
  Table table(columns);
  for (CaseSummary const& row : cases) {
    auto const& rate = row.primaries_per_s;
    std::vector<std::string> cells(
        {one_line(row.key.problem), row.key.variant(), name_of(row.status),
         rate ? format_figure(rate->mean) : not_measured, error_cell(rate), cell(row.events_per_s),
         speedup_cell(row.speedup, false), row.digest.value_or(not_measured).substr(0, 16)});
    if (has_geant4) cells.insert(cells.end() - 1, speedup_cell(row.speedup_g4, true));
    if (has_single) cells.insert(cells.end() - 1, factor_cell(row.speedup_double, true));
    if (has_surfaces) cells.insert(cells.end() - 1, factor_cell(row.speedup_solids, true));
    if (is_divided && row.events_per_s) {
      cells.insert(cells.end(), {std::to_string(row.instances),
                                 format_figure(row.instances * *row.events_per_s)});
    }
    table.add_row(cells);
  }
  fmt::print("{}\n", table.text());
  print_energy(cases);
  print_messages(cases);
}

void print_digests(std::vector<DigestCheck> const& checks) {
  if (checks.empty()) {
    fmt::print("Digests: no problem ran in two modes that share one, so none were compared.\n");
  } else if (std::ranges::all_of(checks, &DigestCheck::agree)) {
    std::set<std::string> problems;
    for (DigestCheck const& check : checks) problems.insert(check.problem);
    fmt::print("Digests: the modes agree on {}.\n", format_count(problems.size(), "problem"));
  }
  for (DigestCheck const& check : checks) {
    if (check.agree) continue;
    fmt::print("Digests: the modes DISAGREE on {}:", check.problem);
    for (CaseSummary const* row : check.cases)
      fmt::print(" {}={}", row->key.variant(), *row->digest);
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
  Path const given = options.run;
  Path const file =
      std::filesystem::is_directory(given) ? find_run(given) / summary_file_name : given;
  bool const agree = print_summary(load_summary(file), options.json);
  return agree ? exit_success : exit_failure;
}

}  // namespace bench
