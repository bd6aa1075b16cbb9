// An answer as text and as JSON.

#include "support/error.hpp"
#include "support/table.hpp"
#include "support/words.hpp"
#include "tryout/answer.hpp"
#include "validation/findings.hpp"

namespace bench {
namespace {

constexpr std::size_t most_deposits_listed = 7;

char const* name_of(Ruling ruling) { return ruling_names[static_cast<std::size_t>(ruling)]; }
char const* name_of(Outcome outcome) { return outcome_names[static_cast<std::size_t>(outcome)]; }

std::string percent(double fraction) {
  if (fraction >= 1) return "100% or more";
  return fmt::format("{:.{}f}%", 100 * fraction, fraction < 0.0995 ? 1 : 0);
}

/// The answer in a sentence or two.
std::string conclusion(Answer const& answer) {
  ModeAnswer const* const mode = answer.decisive();
  if (!mode) return "Cannot tell: only Geant4 runs this input.";
  Ruling const ruling = answer.ruling();
  if (ruling == Ruling::undecided) return fmt::format("Cannot tell: {}.", *mode->reason);
  if (ruling == Ruling::failed) return fmt::format("Failed: {}: {}", mode->run.mode, *mode->reason);
  if (ruling == Ruling::disagrees) {
    bool const has_overlaps = answer.geometry.overlaps && answer.geometry.overlaps->found > 0;
    return fmt::format("Disagrees: {}: {}.{}", mode->run.mode, *mode->reason,
                       has_overlaps ? " Overlaps can cause that." : "");
  }
  Comparison const& total = mode->comparisons.front();
  return fmt::format(
      "Agrees with Geant4, in {}. The total deposit differs by {}%; a difference of {} would have "
      "shown.",
      format_count(std::ssize(mode->comparisons), "comparison"), difference_text(total),
      percent(least_visible(total)));
}

std::string geometry_text(Inspection const& geometry) {
  std::string text = geometry.refusal
                         ? "Geometry: only Geant4 reads it"
                         : fmt::format("Geometry: {}, {:.0f} in all",
                                       format_count(geometry.logical_volumes, "logical volume"),
                                       geometry.touchables);
  auto const& overlaps = geometry.overlaps;
  if (!overlaps) return text + "; not searched for overlaps.\n";
  text += fmt::format("; {} found{}.", format_count(overlaps->found, "overlap"),
                      overlaps->is_complete ? "" : " in a partial search");
  if (overlaps->found > 0)
    text += " A deposit in one has no one answer; `shower-sim check` lists them.";
  for (std::string const& line : overlaps->deepest) text += "\n  " + one_line(line);
  return text + "\n";
}

std::string modes_text(Answer const& answer) {
  Table table(figure_columns({"mode"},
                             {"primaries", "primaries/s", "speedup", "set-up", "deposit, %"},
                             {"verdict", "digest"}));
  std::map<std::string, Words> absent;  // The modes, by why they did not run.
  std::string reasons;
  for (ModeAnswer const& each : answer.modes) {
    ModeRun const& run = each.run;
    if (run.outcome > Outcome::failed) {
      std::string const word = replaced(name_of(run.outcome), "-", " ");
      absent[fmt::format("{}: {}", word, one_line(*run.message))].push_back(run.mode);
      continue;
    }
    bool const is_timed = run.primaries > 0;
    table.add_row({run.mode, is_timed ? std::to_string(run.primaries) : "-",
                   is_timed ? format_figure(run.rate()) : "-",
                   each.speedup ? format_figure(*each.speedup) + "x" : "-",
                   run.is_ok() ? fmt::format("{:.1f} s", run.setup_seconds) : "-",
                   each.comparisons.empty() ? "-" : difference_text(each.comparisons.front()),
                   each.ruling ? name_of(*each.ruling) : "-",
                   run.digest.value_or("-").substr(0, 16)});
    if (each.reason && (!answer.decisive() || each.reason != answer.decisive()->reason))
      reasons += one_line(run.mode + ": " + *each.reason) + "\n";
  }
  if (answer.modes.front().speedup) {
    reasons += fmt::format("Speedups are over Geant4 on the same {}, without set-up.\n",
                           format_count(answer.threads, "core"));
  }
  for (auto const& [reason, modes] : absent) reasons += joined(modes, ", ") + ": " + reason + "\n";
  return table.text() + reasons;
}

/// The total, the main materials, and whatever disagrees.
std::string deposits_text(ModeAnswer const& mode) {
  std::vector<Comparison> shown = mode.comparisons;
  std::erase_if(shown, [](Comparison const& each) {
    return each.quantity == Quantity::volume && each.agrees();
  });
  std::ranges::stable_sort(shown, std::greater(), [](Comparison const& each) {
    return std::tuple(each.quantity == Quantity::total, !each.agrees(), each.share);
  });
  if (shown.size() > most_deposits_listed)
    shown.erase(shown.begin() + most_deposits_listed, shown.end());
  Table table(figure_columns({"MeV per primary"},
                             {mode.run.mode, "g4", "difference, %", "would show from"}));
  for (Comparison const& each : shown) {
    std::string const kind(quantity_names[static_cast<std::size_t>(each.quantity)]);
    table.add_row({one_line(each.name.empty() ? kind : kind + " " + each.name),
                   fmt::format("{:.5g}", each.engine.mean), fmt::format("{:.5g}", each.geant4.mean),
                   (each.agrees() ? "" : "! ") + difference_text(each),
                   percent(least_visible(each))});
  }
  return table.text();
}

Json mode_as_json(ModeAnswer const& each) {
  ModeRun const& run = each.run;
  auto const measured = [&](auto figure) { return run.primaries > 0 ? Json(figure) : Json(); };
  return {{"mode", run.mode},
          {"status", name_of(run.outcome)},
          {"verdict", each.ruling ? Json(name_of(*each.ruling)) : Json()},
          {"message", each.reason ? each.reason : run.message},
          {"primaries", measured(run.primaries)},
          {"primaries_per_s", run.primaries > 0 ? Json(run.rate()) : Json()},
          {"setup_seconds", measured(run.setup_seconds)},
          {"speedup_g4", each.speedup},
          {"digest", run.digest},
          {"comparisons", list_of(each.comparisons, comparison_as_json)}};
}

}  // namespace

Json answer_as_json(Answer const& answer) {
  Json overlaps;
  if (auto const& found = answer.geometry.overlaps)
    overlaps = {
        {"found", found->found}, {"complete", found->is_complete}, {"deepest", found->deepest}};
  return {{"format", file_format},
          {"verdict", name_of(answer.ruling())},
          {"message", conclusion(answer)},
          {"input", answer.input.string()},
          {"chosen_beam", answer.chosen_beam},
          {"overlaps", overlaps},
          {"threads", answer.threads},
          {"modes", list_of(answer.modes, mode_as_json)},
          {"remarks", answer.remarks},
          {"pictures", answer.pictures},
          {"seconds", answer.seconds}};
}

std::string answer_as_text(Answer const& answer) {
  std::string text = geometry_text(answer.geometry);
  if (answer.chosen_beam) {
    text += fmt::format("Beam: {}. To change it, edit {} and try that.\n", *answer.chosen_beam,
                        answer.input.string());
  }
  text += "\n" + modes_text(answer) + "\n";
  if (ModeAnswer const* const mode = answer.decisive(); mode && !mode->comparisons.empty())
    text += deposits_text(*mode) + "\n";
  for (std::string const& remark : answer.remarks) text += one_line(remark) + "\n";
  if (!answer.pictures.empty()) text += "Pictures: " + joined(answer.pictures, ", ") + "\n";
  return text + one_line(conclusion(answer)) + "\n";
}

}  // namespace bench
