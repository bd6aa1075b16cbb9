#include "verdicts/versus.hpp"

#include <nlohmann/json.hpp>
#include <set>

#include "cli/commands.hpp"
#include "results/run_folder.hpp"
#include "support/error.hpp"
#include "support/table.hpp"

namespace bench {
namespace {

/// Given a run, or a system's folder or name for its newest.
Summary load_side(std::string const& given, Path const& results) {
  Path place = given;
  if (!is_stored(place) && is_file_name(given)) place = results / given;
  if (!is_stored(place)) {
    throw InputError("{}: no such run or folder, and no such system in {}", given,
                     results.string());
  }
  if (!is_directory(place)) return load_summary(place);
  if (!is_stored(place / summary_file_name) && systems_in(place).size() > 1)
    throw InputError("{}: it holds several systems; name one", given);
  return load_summary(find_run(place) / summary_file_name);
}

/// None unless every rate in it was repeated.
std::optional<std::array<double, 2>> interval_of(Measured const& logarithm) {
  if (logarithm.freedom <= 0) return std::nullopt;
  Ratio const ratio = Ratio::of_logarithm(logarithm);
  return std::array{ratio.low, ratio.high};
}

std::string interval_text(Measured const& logarithm) {
  auto const ends = interval_of(logarithm);
  return ends ? format_figure((*ends)[0]) + " to " + format_figure((*ends)[1]) : "-";
}

double node_ratio(Match const& match) {
  return std::exp(match.logarithm.value) * match.b->instances / match.a->instances;
}

/// The mode, and any variation.
std::string lane_name(Case const& key) {
  return key.mode + (key.navigator == navigator_names[1] ? "," + key.navigator : "") +
         (key.is_single() ? "," + key.precision : "");
}

std::map<std::string, std::vector<Match>> by_lane(Versus const& versus) {
  std::map<std::string, std::vector<Match>> lanes;
  for (Match const& match : versus.matches) lanes[lane_name(match.a->key)].push_back(match);
  return lanes;
}

Json mean_as_json(std::span<Match const> matches) {
  Measured const mean = mean_logarithm(matches);
  return {{"geometric_mean", std::exp(mean.value)}, {"interval", interval_of(mean)}};
}

Json versus_as_json(Summary const& a, Summary const& b, Versus const& versus) {
  auto const side = [](RunHeader const& run) {
    return Json{{"system", run.system.name},
                {"run", run.run},
                {"commit", run.commit()},
                {"hardware", describe(run.detected)}};
  };
  Json all = mean_as_json(versus.matches);
  all.update({{"a", side(a.header)}, {"b", side(b.header)}, {"left_out", Json::array()}});
  for (Match const& match : versus.matches) {
    all["cases"]
        .emplace_back(match.a->key)
        .update({
            {"b", match.b->key},
            {"a_primaries_per_s", match.a->primaries_per_s->mean},
            {"b_primaries_per_s", match.b->primaries_per_s->mean},
            {"ratio", std::exp(match.logarithm.value)},
            {"interval", interval_of(match.logarithm)},
            {"node_ratio", node_ratio(match)},
        });
  }
  for (auto const& [lane, matches] : by_lane(versus)) all["modes"][lane] = mean_as_json(matches);
  for (auto const& [key, reason] : versus.left_out)
    all["left_out"].emplace_back(key)["reason"] = reason;
  return all;
}

std::string matches_table(Versus const& versus) {
  Table table(figure_columns({"case"}, {"A", "B", "B/A", "95% interval", "per node"}));
  for (Match const& match : versus.matches) {
    auto const& [a, b, logarithm] = match;
    auto const ends = interval_of(logarithm);
    Tone const tone = !ends            ? Tone::plain
                      : (*ends)[0] > 1 ? Tone::good
                      : (*ends)[1] < 1 ? Tone::doubt
                                       : Tone::plain;
    table.add_row({a->key == b->key ? a->key.name() : a->key.problem + "/" + lane_name(a->key),
                   format_figure(a->primaries_per_s->mean), format_figure(b->primaries_per_s->mean),
                   format_figure(std::exp(logarithm.value)), interval_text(logarithm),
                   a->instances == b->instances ? "-" : format_figure(node_ratio(match))},
                  {{3, tone}});
  }
  return table.without_empty_columns().text();
}

std::string means_table(Versus const& versus) {
  Table table(figure_columns({"mode"}, {"cases", "geometric mean", "95% interval"}));
  auto const add = [&](std::string const& name, std::span<Match const> matches) {
    Measured const mean = mean_logarithm(matches);
    table.add_row({name, std::to_string(matches.size()), format_figure(std::exp(mean.value)),
                   interval_text(mean)});
  };
  for (auto const& [lane, matches] : by_lane(versus)) add(lane, matches);
  add("all", versus.matches);
  return table.without_empty_columns().text();
}

std::string remarks_on_versus(Versus const& versus) {
  std::set<std::string> rivals;
  bool lacks_interval = false;
  for (auto const& [a, b, logarithm] : versus.matches) {
    lacks_interval |= !interval_of(logarithm);
    if (a->key == b->key) continue;
    rivals.insert(fmt::format("{} ({}) against {} ({})", a->key.engine, a->key.navigator,
                              b->key.engine, b->key.navigator));
  }
  std::string text;
  if (lacks_interval) text += "A ratio has no interval unless both rates were repeated.\n";
  if (!rivals.empty()) {
    text +=
        paragraph("Matched by name, with no check of their inputs: " + joined(rivals, "; ") + ".");
  }
  std::map<std::string, Words> by_reason;
  for (auto const& [key, reason] : versus.left_out) by_reason[reason].push_back(key.name());
  for (auto const& [reason, names] : by_reason) {
    text += paragraph(fmt::format(
        "Left out, {}: {}.", reason,
        names.size() <= 3 ? joined(names, ", ")
                          : fmt::format("{} and {} more", names.front(), names.size() - 1)));
  }
  return text.empty() ? text : "\n" + text;
}

}  // namespace

int versus_command(VersusOptions const& options) {
  Summary a = load_side(options.a, options.results);
  Summary b = load_side(options.b, options.results);
  FilterCheck filters(options.filters);
  for (Summary* const side : {&a, &b})
    std::erase_if(side->cases, [&](CaseSummary const& row) { return !filters.takes(row.key); });
  filters.require_all_used();
  Versus const versus = set_against(a, b);
  if (versus.matches.empty()) {
    throw InputError("{} and {}: no case was measured in both with the same input", options.a,
                     options.b);
  }
  if (options.json) {
    fmt::print("{}", document_text(versus_as_json(a, b, versus)));
    return exit_success;
  }
  for (auto const& [letter, run] : {std::pair('A', &a.header), std::pair('B', &b.header)}) {
    fmt::print("{}", paragraph(fmt::format("{}: {}, run {} ({})", letter, run->system.name,
                                           run->run, describe(run->detected))));
  }
  fmt::print("Primaries per second of one task. Over 1, B is faster.\n\n{}\n{}{}",
             matches_table(versus), means_table(versus), remarks_on_versus(versus));
  return exit_success;
}

}  // namespace bench
