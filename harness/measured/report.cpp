#include "measured/report.hpp"

#include <nlohmann/json.hpp>

#include "support/error.hpp"
#include "support/table.hpp"

namespace bench::measured {
namespace {

/// In the order of `Verdict`.
constexpr std::array verdict_names = {"agrees", "undecided", "misses", "failed", "skipped"};

Figure const* in_geant4(Check const& check, Figure const& figure) {
  return check.geant4 ? find_by(check.geant4->figures, figure.name, &Figure::name) : nullptr;
}

Json check_as_json(Check const& check) {
  Json curves = Json::array();
  auto const add_curves = [&](char const* source, std::vector<Curve> const& own) {
    for (auto const& [name, points] : own) {
      curves.push_back({{"source", source},
                        {"name", name},
                        {"x", list_of(points, &Point::x)},
                        {"y", list_of(points, &Point::y)},
                        {"error", list_of(points, &Point::error)}});
    }
  };
  Json figures = Json::array();
  if (check.engine) {
    add_curves("reference", check.reference);
    add_curves("engine", check.engine->curves);
    if (check.geant4) add_curves("geant4", check.geant4->curves);
    for (Figure const& figure : check.engine->figures) {
      Figure const* const other = in_geant4(check, figure);
      figures.push_back(
          {{"name", figure.name},
           {"value", figure.value},
           {"error", figure.error},
           {"limit", figure.limit},
           {"status", name_of(figure.verdict())},
           {"imprecise", figure.is_imprecise()},
           {"geant4", other ? Json{{"value", other->value}, {"error", other->error}} : Json()}});
    }
  }
  return {{"name", check.name},
          {"description", check.description},
          {"credit", check.credit},
          {"status", name_of(check.verdict())},
          {"message", check.message},
          {"figures", figures},
          {"x_label", check.x_label},
          {"y_label", check.y_label},
          {"logarithmic", check.is_logarithmic},
          {"categories", check.categories},
          {"reference", check.reference_kind},
          {"curves", curves}};
}

std::string figure_text(Figure const* figure) {
  if (!figure) return "-";
  if (figure->error == 0) return fmt::format("{:.2f}", figure->value);
  return fmt::format("{:.2f} ± {:.2f}", figure->value, figure->error);
}

Table checks_table(Report const& report) {
  Table table(figure_columns({"check", "figure"}, {"engine", "limit", "Geant4"}, {"verdict"}));
  for (Check const& check : report.checks) {
    if (!check.engine) {
      table.add_row({one_line(check.name), "", "", "", "", name_of(check.verdict())});
      continue;
    }
    for (Figure const& figure : check.engine->figures) {
      bool const is_weak = figure.verdict() == Verdict::agrees && figure.is_imprecise();
      table.add_row({&figure == check.engine->figures.data() ? check.name : "",
                     one_line(figure.name), figure_text(&figure),
                     fmt::format("{:.2f}", figure.limit), figure_text(in_geant4(check, figure)),
                     name_of(figure.verdict()) + (is_weak ? ", imprecise" : "")});
    }
  }
  return table;
}

Words lines_below(Report const& report) {
  Words lines = {
      "In percent, of the peak for a curve, with standard errors. Undecided: past the limit by "
      "under three of those. Imprecise: one is over half the limit."};
  for (Check const& check : report.checks) {
    if (check.engine && !check.credit.empty() && !contains(lines, one_line(check.credit)))
      lines.push_back(one_line(check.credit));
  }
  for (Check const& check : report.checks) {
    if (check.message) lines.push_back(one_line(check.name + ": " + *check.message));
  }
  std::string tally =
      fmt::format("Mode {}, list {}", report.key.variant(), bench::name_of(report.list));
  for (auto const& [process, factor] : report.scale)
    tally += fmt::format(", {} scaled by {}", process, factor);
  if (report.fraction != 1) tally += fmt::format(", {} of the primaries", report.fraction);
  Words counts;
  constexpr std::array words = {"in agreement", "undecided", "missed", "failed", "skipped"};
  for (std::size_t i = 0; i < words.size(); ++i) {
    long const count = report.count(static_cast<Verdict>(i));
    if (count > 0) counts.push_back(format_count(count, "check") + " " + words[i]);
  }
  lines.push_back(fmt::format("{}: {}.", tally, joined(counts, ", ")));
  return lines;
}

}  // namespace

std::string name_of(Verdict verdict) { return verdict_names[static_cast<std::size_t>(verdict)]; }

bool Report::passes() const {
  return count(Verdict::agrees) + count(Verdict::undecided) > 0 &&
         count(Verdict::misses) + count(Verdict::failed) == 0;
}

Json report_as_json(Report const& report) {
  return {{"format", file_format},
          {"passes", report.passes()},
          {"mode", report.key.mode},
          {"navigator", report.key.navigator},
          {"precision", report.key.precision},
          {"list", bench::name_of(report.list)},
          {"fraction", report.fraction},
          {"scale", report.scale},
          {"build", report.build},
          {"checks", list_of(report.checks, check_as_json)}};
}

std::string report_as_text(Report const& report) {
  return fmt::format("{}\n{}\n", checks_table(report).text(), joined(lines_below(report), "\n"));
}

std::string report_as_markdown(Report const& report) {
  return fmt::format("{}\n{}\n", checks_table(report).markdown(),
                     joined(list_of(lines_below(report), markdown), "\n\n"));
}

}  // namespace bench::measured
