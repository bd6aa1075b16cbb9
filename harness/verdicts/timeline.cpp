#include "verdicts/timeline.hpp"

#include "support/fields.hpp"
#include "verdicts/change_points.hpp"
#include "verdicts/conditions.hpp"
#include "verdicts/formats.hpp"
#include "verdicts/timing.hpp"
#include "verdicts/work.hpp"

namespace bench {
namespace {

/// A case's nights under one set of conditions.
struct Series {
  Conditions conditions;
  std::vector<std::size_t> nights{};
  std::vector<double> times{};
};

struct Builder {
  Timeline timeline;
  std::vector<Series> series{};
  std::size_t last_series = 0;
  CaseSummary const* last_row = nullptr;
  Inputs inputs{};

  void add(std::size_t night, CaseSummary const& row, RunHeader const& header) {
    if (is_failure(row.status)) timeline.failed.push_back(night);
    if (!row.primaries_per_s) return;
    timeline.primaries_per_s[night] = row.primaries_per_s->mean;
    timeline.sem[night] = row.primaries_per_s->sem;
    if (row.primary) timeline.primary = row.primary;
    if (row.input_sha256 && (!last_row || last_row->input_sha256 != row.input_sha256))
      timeline.inputs.emplace_back(night, *row.input_sha256);
    timeline.instructions[night] = row.instructions;
    inputs.meet(row, false);
    Conditions const conditions(inputs.of(row), row, header);
    if (last_row) note_changes(night, row, conditions);
    last_series = std::ranges::find(series, conditions, &Series::conditions) - series.begin();
    if (last_series == series.size()) series.push_back({conditions});
    series[last_series].nights.push_back(night);
    series[last_series].times.push_back(nightly_time(row, header).value);
    last_row = &row;
  }

  void note_changes(std::size_t night, CaseSummary const& row, Conditions const& conditions) {
    Series const& last = series[last_series];
    if (conditions != last.conditions) {
      std::string const word = conditions.difference_from(last.conditions).word;
      timeline.changes.push_back({night, last.nights.back(), word.substr(0, word.find('-'))});
    }
    if (conditions.input != last.conditions.input) return;
    if (row.digest != last_row->digest)
      timeline.changes.push_back({night, last.nights.back(), "physics"});
    if (Verdict const work = compare_work(*last_row, row); !work.is_quiet())
      timeline.changes.push_back({night, last.nights.back(), "work", work.ratio});
  }
};

}  // namespace

std::vector<Timeline> make_timelines(History const& history) {
  std::map<std::string, Builder> builders;
  for (std::size_t night = 0; night < history.nights.size(); ++night) {
    Summary const& summary = history.nights[night].summary;
    for (CaseSummary const& row : summary.cases) {
      Builder& builder = builders[row.key.name()];
      builder.timeline.key = row.key;
      builder.timeline.primaries_per_s.resize(history.nights.size());
      builder.timeline.sem.resize(history.nights.size());
      builder.timeline.instructions.resize(history.nights.size());
      builder.add(night, row, summary.header);
    }
  }
  std::vector<Timeline> timelines;
  for (auto& [name, builder] : builders) {
    Timeline& timeline = builder.timeline;
    for (Series const& series : builder.series) {
      for (auto const& [index, change] : find_change_points(series.times, builders.size())) {
        timeline.changes.push_back(
            {series.nights[index], series.nights[index - 1], "time", Ratio::of_logarithm(change)});
      }
    }
    std::ranges::stable_sort(timeline.changes, {}, &Change::night);
    timelines.push_back(std::move(timeline));
  }
  return timelines;
}

Json describe_history(History const& history, std::vector<Timeline> const& timelines) {
  Json runs = Json::array();
  for (Night const& night : history.nights) {
    RunHeader const& header = night.header();
    runs.emplace_back(RunName(header))
        .update({{"started", header.started}, {"imported", header.imported}});
  }
  Json cases = Json::array();
  for (Timeline const& timeline : timelines) {
    Json changes = Json::array();
    for (Change const& change : timeline.changes) {
      changes.push_back(
          {{"run", change.night}, {"previous", change.previous}, {"kind", change.kind}});
      write_ratio(changes.back(), change.ratio);
    }
    Json& json = cases.emplace_back(timeline.key);
    json["name"] = timeline.key.name();
    json["primary"] = timeline.primary;
    json["primaries_per_s"] = timeline.primaries_per_s;
    json["primaries_per_s_sem"] = timeline.sem;
    json["instructions"] = timeline.instructions;
    json["inputs"] = timeline.inputs;
    json["failed"] = timeline.failed;
    json["changes"] = std::move(changes);
  }
  Json all = {{"system", history.system}, {"runs", runs}, {"accepted", history.acceptances}};
  all["cases"] = std::move(cases);
  return all;
}

}  // namespace bench
