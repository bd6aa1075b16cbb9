#include "validation/findings.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "support/error.hpp"
#include "support/table.hpp"

namespace bench {
namespace {

/// In the order of `Agreement`.
constexpr std::array<char const*, 4> agreement_names = {"agrees", "disagrees", "failed", "skipped"};

constexpr std::size_t most_disagreements_listed = 5;

std::string_view quantity_of(Comparison const& each) {
  return quantity_names[static_cast<std::size_t>(each.quantity)];
}

bool is_imprecise(Finding const& finding) {
  return std::ranges::any_of(finding.comparisons, &Comparison::is_imprecise);
}

Json finding_as_json(Finding const& finding) {
  auto const comparisons = list_of(finding.comparisons, comparison_as_json);
  return {
      {"name", finding.trial->problem.name},
      {"description", finding.trial->problem.description},
      {"list", name_of(finding.trial->problem.list)},
      {"status", agreement_names[static_cast<std::size_t>(finding.status)]},
      {"message", finding.message},
      {"tolerance", tolerance_for(*finding.trial)},
      {"precise", comparisons.empty() ? Json() : Json(!is_imprecise(finding))},
      {"primaries", {{"engine", finding.engine_primaries}, {"geant4", finding.geant4_primaries}}},
      {"geant4", finding.geant4},
      {"stored", finding.is_from_store},
      {"comparisons", comparisons}};
}

/// Of those of a quantity and, if one is given, a name: the nearest to disagreeing.
std::string worst_cell(Finding const& finding, Quantity quantity, std::string const& name = "") {
  Comparison const* worst = nullptr;
  for (Comparison const& each : finding.comparisons) {
    Quantity const kind = each.quantity == Quantity::dose ? Quantity::profile : each.quantity;
    if (kind != quantity || (!name.empty() && each.name != name)) continue;
    if (!worst || each.strain() > worst->strain()) worst = &each;
  }
  return worst ? (worst->agrees() ? "" : "! ") + difference_text(*worst) : "-";
}

/// A row for each material, the largest first.
void add_finding(Table& table, Finding const& finding) {
  std::vector<Comparison> materials = finding.comparisons;
  std::erase_if(materials, [](auto const& each) { return each.quantity != Quantity::material; });
  std::ranges::stable_sort(materials, std::greater(), &Comparison::share);
  Words const head = {finding.trial->problem.name, finding.verdict()};
  if (materials.empty()) table.add_row(head);
  for (Comparison const& material : materials) {
    bool const is_first = &material == &materials.front();
    Words cells = is_first ? head : Words(head.size());
    cells.insert(cells.end(), {one_line(material.name), fmt::format("{:.1f}", 100 * material.share),
                               worst_cell(finding, Quantity::material, material.name),
                               worst_cell(finding, Quantity::resolution, material.name)});
    for (Quantity const quantity : {Quantity::volume, Quantity::profile, Quantity::escaped}) {
      if (is_first) cells.push_back(worst_cell(finding, quantity));
    }
    table.add_row(cells);
  }
}

Table findings_table(Validation const& validation) {
  Table table(figure_columns({"problem", "verdict", "material"},
                             {"share", "deposit", "resolution", "volumes", "profiles", "escaped"}));
  for (Finding const& finding : validation.findings) add_finding(table, finding);
  return table;
}

Words remarks_on(Finding const& finding) {
  if (finding.message) return {finding.verdict() + ": " + *finding.message};
  std::vector<Comparison> bad = finding.comparisons;
  std::erase_if(bad, std::mem_fn(&Comparison::agrees));
  std::ranges::stable_sort(bad, std::greater(), &Comparison::strain);
  Words remarks = list_of(bad, disagreement_text);
  if (remarks.size() <= most_disagreements_listed) return remarks;
  remarks.resize(most_disagreements_listed);
  remarks.push_back(fmt::format("and {} more", bad.size() - remarks.size()));
  return remarks;
}

std::string tally_line(Validation const& validation) {
  std::string text = "Mode " + validation.key.variant();
  for (auto const& [process, factor] : validation.scale) {
    text += fmt::format(", {} scaled by {}", process, factor);
  }
  if (validation.fraction != 1) text += fmt::format(", {} of the primaries", validation.fraction);
  Words counts;
  constexpr std::array words = {"in agreement", "in disagreement", "failed", "skipped"};
  for (std::size_t status = 0; status < words.size(); ++status) {
    long const count = validation.count(static_cast<Agreement>(status));
    if (count > 0) counts.push_back(format_count(count, "problem") + " " + words[status]);
  }
  return fmt::format("{}: {}.", text, joined(counts, ", "));
}

/// The lines under the table.
Words closing_lines(Validation const& validation) {
  Words lines = {
      "In percent: the engine less Geant4, with its standard error. Volumes and profiles "
      "show the one nearest its limit."};
  if (std::ranges::any_of(validation.findings, is_imprecise)) {
    lines.emplace_back("Imprecise: a main material has an error of 0.5% or more.");
  }
  for (Finding const& finding : validation.findings) {
    for (std::string const& remark : remarks_on(finding)) {
      lines.push_back(one_line(finding.trial->problem.name + ": " + remark));
    }
  }
  lines.push_back(tally_line(validation));
  return lines;
}

}  // namespace

Json comparison_as_json(Comparison const& each) {
  auto const figure = [](Score const& score) {
    return Json{{"mean", score.mean}, {"sem", score.sem}};
  };
  auto const or_null = [](std::string const& text) { return text.empty() ? Json() : Json(text); };
  return {{"quantity", quantity_of(each)},    {"name", or_null(each.name)},
          {"profile", or_null(each.profile)}, {"engine", figure(each.engine)},
          {"geant4", figure(each.geant4)},    {"error", each.error},
          {"tolerance", each.tolerance},      {"allowance", each.allowance},
          {"agrees", each.agrees()}};
}

std::string difference_text(Comparison const& each) {
  if (each.geant4.mean == 0) return each.engine.mean == 0 ? "0" : "none in Geant4";
  double const percent = 100 / each.geant4.mean;
  return fmt::format("{0:+.{2}f} ± {1:.{2}f}", percent * each.difference(), percent * each.error,
                     percent * each.error < 0.995 ? 2 : 1);
}

std::string disagreement_text(Comparison const& each) {
  return fmt::format(
      "{}{}{}: {:.5g} against Geant4's {:.5g}; they may differ by {:.3g}, and {:.3g} for "
      "statistics",
      quantity_of(each), each.name.empty() ? "" : " ", each.name, each.engine.mean,
      each.geant4.mean, each.tolerance, each.allowance);
}

std::string Finding::verdict() const {
  std::string const word = agreement_names[static_cast<std::size_t>(status)];
  return status == Agreement::agrees && is_imprecise(*this) ? word + ", imprecise" : word;
}

bool Validation::passes() const {
  return count(Agreement::agrees) > 0 &&
         count(Agreement::disagrees) + count(Agreement::failed) == 0;
}

Json validation_as_json(Validation const& validation) {
  return {{"format", file_format},
          {"passes", validation.passes()},
          {"mode", validation.key.mode},
          {"navigator", validation.key.navigator},
          {"precision", validation.key.precision},
          {"fraction", validation.fraction},
          {"scale", validation.scale},
          {"build", validation.build},
          {"problems", list_of(validation.findings, finding_as_json)}};
}

std::string validation_as_text(Validation const& validation) {
  return fmt::format("{}\n{}\n", findings_table(validation).text(),
                     joined(closing_lines(validation), "\n"));
}

std::string validation_as_markdown(Validation const& validation) {
  std::string text = findings_table(validation).markdown();
  for (std::string const& line : closing_lines(validation))
    text += fmt::format("\n{}\n", markdown(line));
  return text;
}

}  // namespace bench
