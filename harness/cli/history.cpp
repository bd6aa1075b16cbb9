#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"
#include "support/table.hpp"
#include "tasks/locations.hpp"
#include "tasks/plots.hpp"
#include "verdicts/formats.hpp"
#include "verdicts/judgement.hpp"
#include "verdicts/timeline.hpp"

namespace bench {
namespace {

Json history_document(Json histories) {
  Json document = {{"format", file_format}};
  document["systems"] = std::move(histories);
  return document;
}

/// A table for each run in which something changed.
std::string changes_text(History const& history, std::vector<Timeline> const& timelines) {
  std::map<std::pair<std::size_t, std::size_t>, Table> by_nights;
  std::size_t changes = 0;
  for (Timeline const& timeline : timelines) {
    for (auto const& [night, previous, kind, ratio] : timeline.changes) {
      ++changes;
      by_nights
          .try_emplace({night, previous}, figure_columns({"case", "change", "new over old"}, {}))
          .first->second.add_row({timeline.key.name(), kind, ratio ? describe(*ratio) : "-"});
    }
  }
  std::string text;
  for (auto const& [nights, table] : by_nights) {
    text +=
        paragraph(fmt::format("In {}, after {}", describe(history.nights[nights.first].header()),
                              describe(history.nights[nights.second].header())));
    text += table.without_empty_columns().text() + "\n";
  }
  for (Acceptance const& each : history.acceptances) {
    text += paragraph(fmt::format("Accepted in {} for {}: {}", each.run,
                                  format_count(each.cases.size(), "case"), each.reason));
  }
  return text + paragraph(fmt::format("{}: {} in {} of {}", history.system,
                                      format_count(changes, "change"),
                                      format_count(history.nights.size(), "run"),
                                      format_count(timelines.size(), "case")));
}

/// As `history --json` has it, with each night's verdicts in place of its instructions.
Json history_for_report(History const& history, Spells const& spells) {
  Json described = describe_history(history, make_timelines(history));
  for (Json& each : described["cases"]) {
    each.erase("instructions");
    auto const own = spells.find(each["name"]);
    if (own == spells.end()) continue;
    for (auto const& [first, last, aspect, word, bad] : own->second)
      each["verdicts"].push_back(Json::array({first, last, aspect, word, bad}));
  }
  return described;
}

}  // namespace

void write_report(JudgedSystems const& systems, Path const& file) {
  Json::array_t histories(systems.histories.size());
  in_parallel(histories.size(), [&](std::size_t index) {
    histories[index] =
        history_for_report(systems.histories[index], systems.judgements[index].spells);
  });
  Json data = {{"format", file_format}, {"check", verdicts_as_json(systems.judgements)}};
  data["history"] = history_document(std::move(histories));
  plot("--report", data.dump(-1, ' ', false, Json::error_handler_t::replace), file, "the report");
}

int history_command(HistoryOptions const& options) {
  FilterCheck filters(options.filters);
  Json histories = Json::array();
  Words texts;
  for (Path const& folder : stored_systems(options.store)) {
    History const history = load_history(folder);
    for (std::string const& damage : history.damage) note("{}", damage);
    auto timelines = make_timelines(history);
    std::erase_if(timelines, [&](Timeline const& each) { return !filters.takes(each.key); });
    if (options.json) {
      histories.push_back(describe_history(history, timelines));
    } else {
      texts.push_back(changes_text(history, timelines));
    }
  }
  filters.require_all_used();
  fmt::print(
      "{}", options.json ? json_text(history_document(std::move(histories))) : joined(texts, "\n"));
  return exit_success;
}

int report_command(ReportOptions const& options) {
  JudgedSystems const systems =
      judge_systems(stored_systems(options.store), options.store.results, options.store.max_age);
  for (Judgement const& judgement : systems.judgements) {
    for (std::string const& warning : judgement.warnings) note("{}", warning);
  }
  write_report(systems, options.output);
  fmt::print("{}\n", options.output);
  return exit_success;
}

}  // namespace bench
