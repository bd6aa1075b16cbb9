#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "support/error.hpp"
#include "support/table.hpp"
#include "tasks/locations.hpp"
#include "tasks/plots.hpp"
#include "verdicts/formats.hpp"
#include "verdicts/judgement.hpp"
#include "verdicts/timeline.hpp"

namespace bench {
namespace {

Json history_document(Json const& histories) {
  return {{"format", file_format}, {"systems", histories}};
}

void print_changes(History const& history, std::vector<Timeline> const& timelines) {
  Table table({{"case"}, {"change"}, {"new over old"}, {"first run with it"}, {"last without"}});
  std::size_t changes = 0;
  for (Timeline const& timeline : timelines) {
    for (auto const& [night, previous, kind, ratio] : timeline.changes) {
      ++changes;
      table.add_row({one_line(timeline.key.name()), kind, ratio ? describe(*ratio) : "-",
                     describe(history.nights[night].header()),
                     describe(history.nights[previous].header())});
    }
  }
  if (changes > 0) fmt::print("{}\n", table.text());
  for (Acceptance const& each : history.acceptances) {
    fmt::print("Accepted in {} for {}: {}\n", each.run, format_count(each.cases.size(), "case"),
               one_line(each.reason));
  }
  fmt::print("{}: {} in {} of {}\n", history.system, format_count(changes, "change"),
             format_count(history.nights.size(), "run"), format_count(timelines.size(), "case"));
}

}  // namespace

void write_report(JudgedSystems const& systems, Path const& file) {
  Json histories = Json::array();
  for (History const& history : systems.histories)
    histories.push_back(describe_history(history, make_timelines(history, {})));
  Json const data = {{"check", verdicts_as_json(systems.judgements)},
                     {"history", history_document(histories)}};
  plot("--report", document_text(data), file, "the report");
}

int history_command(HistoryOptions const& options) {
  Json histories = Json::array();
  for (Path const& folder : stored_systems(options.store)) {
    History const history = load_history(folder);
    for (std::string const& damage : history.damage) note("{}", damage);
    auto const timelines = make_timelines(history, options.filters);
    if (options.json) {
      histories.push_back(describe_history(history, timelines));
    } else {
      print_changes(history, timelines);
    }
  }
  if (options.json) fmt::print("{}", json_text(history_document(histories)));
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
