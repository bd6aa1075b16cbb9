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
      fmt::print("{}", paragraph(fmt::format("{} and {} more: {}", names.front(), names.size() - 1,
                                             text)));
    } else {
      for (std::string const& name : names) fmt::print("{}", paragraph(name + ": " + text));
    }
  }
}

void print_header(RunHeader const& header) {
  fmt::print("{}", paragraph(fmt::format("Run {} on {} ({})", header.run, header.system.name,
                                         describe(header.detected))));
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
  fmt::print("{}\n", table.without_empty_columns().text());
}

void print_rates(std::vector<CaseSummary> const& cases) {
  Table table(figure_columns({"problem", "mode", "status"},
                             {"primaries/s", "error", "events/s", "node's events/s"}, {"digest"}),
              2);
  for (CaseSummary const& row : cases) {
    auto const& rate = row.primaries_per_s;
    std::string node = not_measured;
    if (row.instances > 1 && row.events_per_s)
      node = fmt::format("{} ({} tasks)", cell(row.instances * *row.events_per_s), row.instances);
    table.add_row({row.key.problem, row.key.variant(), name_of(row.status),
                   rate ? format_figure(rate->mean) : not_measured, error_cell(rate),
                   cell(row.events_per_s), node, row.digest.value_or(not_measured).substr(0, 8)});
  }
  fmt::print("{}\n", table.without_empty_columns().text());
}

void print_speedups(std::vector<CaseSummary> const& cases) {
  Table table(figure_columns({"problem", "mode"},
                             {"speedup over cpu", "speedup over g4", "over double", "over solids"}),
              2);
  bool has_any = false;
  bool has_single = false;
  for (CaseSummary const& row : cases) {
    // A baseline's speedup over itself is no news.
    auto const over_cpu = row.key.mode == cpu_mode ? std::nullopt : row.speedup;
    auto const over_geant4 = row.key.mode == geant4_mode ? std::nullopt : row.speedup_g4;
    if (!over_cpu && !over_geant4 && !row.speedup_double && !row.speedup_solids) continue;
    bool const is_over_single = over_cpu && row.key.is_single();
    has_any = true;
    has_single |= is_over_single;
    table.add_row({row.key.problem, row.key.variant(),
                   (is_over_single ? "* " : "") + speedup_cell(over_cpu, false),
                   speedup_cell(over_geant4, true), factor_cell(row.speedup_double, true),
                   factor_cell(row.speedup_solids, true)});
  }
  if (!has_any) return;
  fmt::print("{}{}\n", table.without_empty_columns().text(),
             has_single ? "* Over cpu mode in single precision.\n" : "");
}

void print_cases(std::vector<CaseSummary> const& cases) {
  print_rates(cases);
  print_speedups(cases);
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
    std::string line = fmt::format("Digests: the modes DISAGREE on {}:", check.problem);
    for (CaseSummary const* row : check.cases)
      line += fmt::format(" {}={}", row->key.variant(), *row->digest);
    fmt::print("{}", paragraph(line, Tone::bad));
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
  Summary summary = load_summary(file);
  FilterCheck filters(options.filters);
  std::erase_if(summary.cases, [&](CaseSummary const& row) { return !filters.takes(row.key); });
  std::erase_if(summary.pending, [&](Case const& key) { return !filters.takes(key); });
  filters.require_all_used();
  return print_summary(summary, options.json) ? exit_success : exit_failure;
}

}  // namespace bench
