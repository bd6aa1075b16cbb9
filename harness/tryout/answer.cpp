#include "tryout/answer.hpp"

#include "support/error.hpp"
#include "support/table.hpp"
#include "validation/findings.hpp"

namespace bench {
namespace {

/// With fewer degrees of freedom an error is itself too uncertain to judge by.
constexpr double least_freedom = 30;

/// Samples that would hide a larger difference in the total or the main material show no agreement.
constexpr double widest_limit = 0.1;

double freedom_of(ModeRun const& run, std::string const& error) {
  auto const counts = run.result->find("degrees_of_freedom");
  double const usual = error == "sem" ? run.events - 1 : 0;
  return counts ? counts->optional_number(error).value_or(0) : usual;
}

PhysicsList list_in(ModeRun const& run) {
  Json::json_pointer const place("/input/physics/list");
  bool const is_precise = run.result->value().value(place, Json()) == name_of(PhysicsList::precise);
  return is_precise ? PhysicsList::precise : PhysicsList::basic;
}

void take_seed_errors(Json& tallies) {
  if (tallies.contains("seed_sem")) {
    tallies["sem"] = tallies["seed_sem"];
  } else if (tallies.is_structured()) {
    for (Json& member : tallies) take_seed_errors(member);
  }
}

Scores scores_of(ModeRun const& run, bool with_seed_errors) {
  Json result = run.result->value();
  if (with_seed_errors) take_seed_errors(result["per_primary"]);
  return read_scores(parse_result(result.dump()));
}

/// By the rules of `validate`. That has samples large enough to hold the total and the materials
/// to the tolerance itself; here they too must be beyond it by more than chance gives.
std::vector<Comparison> compare(Scores const& engine, Scores const& geant4, PhysicsList list) {
  double const energy = geant4.total_deposit.mean + geant4.escaped_energy.mean;
  Trial trial{own_problem("try", ""), energy, 0, {}, 0, 0};
  trial.problem.list = list;
  auto comparisons = compare_scores(trial, engine, geant4);
  for (Comparison& each : comparisons) each.allowance = std::max(each.allowance, 3 * each.error);
  return comparisons;
}

/// Of the total deposit and that in the main material.
double blindness(std::vector<Comparison> const& comparisons) {
  auto const& main = std::ranges::max(comparisons, {}, [](Comparison const& each) {
    return each.quantity == Quantity::material ? each.share : 0;
  });
  return std::max(least_visible(comparisons.front()), least_visible(main));
}

/// Sets the comparisons, and the reason unless it agrees.
Ruling rule(ModeAnswer& answer, ModeRun const& geant4) {
  auto const because = [&](std::string const& reason, Ruling ruling = Ruling::undecided) {
    answer.reason = reason;
    return ruling;
  };
  ModeRun const& run = answer.run;
  if (!geant4.is_ok()) return because("Geant4 did not run: " + *geant4.message);
  if (run.primaries == 0 || geant4.primaries == 0)
    return because("there is no primary to simulate");
  auto const freedom = [&](char const* error) {
    return std::min(freedom_of(run, error), freedom_of(geant4, error));
  };
  auto const deposit = [](ModeRun const& each) {
    return (*each.result)["per_primary"]["total_deposit"]["mean"].number();
  };
  if (deposit(run) == 0 && deposit(geant4) == 0)
    return because("the beam deposits nothing; aim it at matter");
  // Passes over the same events leave only the error of the transport.
  bool const has_passes = !run.is_partial && freedom("seed_sem") >= least_freedom;
  if (!has_passes && freedom("sem") < least_freedom) {
    return because(fmt::format("a sample of {} is too small to tell; give it more --seconds",
                               format_count(std::min(run.events, geant4.events), "event")));
  }
  auto const& found = answer.comparisons =
      compare(scores_of(run, has_passes), scores_of(geant4, has_passes), list_in(run));
  Comparison const worst = std::ranges::max(found, {}, &Comparison::strain);
  if (!worst.agrees()) return because(disagreement_text(worst), Ruling::disagrees);
  if (blindness(found) <= widest_limit) return Ruling::agrees;
  return because(
      fmt::format("the samples are too small to tell: they would hide a difference of {:.0f}%; "
                  "give it more --seconds",
                  std::min(100 * blindness(found), 100.0)));
}

/// The first of its family, if that has another digest.
ModeRun const* dissenter(ModeRun const& run, std::vector<ModeRun> const& runs) {
  for (ModeRun const& other : runs) {
    if (run.digest && other.digest && digest_family(other.mode) == digest_family(run.mode))
      return other.digest == run.digest ? nullptr : &other;
  }
  return nullptr;
}

ModeAnswer judge(ModeRun const& run, std::vector<ModeRun> const& runs) {
  ModeRun const& geant4 = runs.front();
  if (run.outcome == Outcome::failed) return {run, Ruling::failed, run.message};
  ModeAnswer answer{run};
  if (!run.is_ok()) return answer;
  if (run.primaries > 0 && geant4.primaries > 0) answer.speedup = run.rate() / geant4.rate();
  if (&run == &geant4) return answer;
  try {
    answer.ruling = rule(answer, geant4);
  } catch (InputError const& error) {
    // Such as a mean that negative weights have taken below 0.
    answer.ruling = Ruling::undecided;
    answer.reason = fmt::format("the tallies cannot be compared: {}", error.what());
  }
  if (ModeRun const* const other = dissenter(run, runs)) {
    answer.ruling = Ruling::disagrees;
    answer.reason = fmt::format("its digest is not that of {}, on the same primaries", other->mode);
  }
  return answer;
}

}  // namespace

ModeAnswer const* Answer::decisive() const {
  auto const worst = std::ranges::max_element(modes, {}, &ModeAnswer::ruling);
  return worst != modes.end() && worst->ruling ? &*worst : nullptr;
}

std::vector<ModeAnswer> judge_modes(std::vector<ModeRun> const& runs) {
  return list_of(runs, [&](ModeRun const& run) { return judge(run, runs); });
}

double least_visible(Comparison const& comparison) {
  double const limit = comparison.tolerance + comparison.allowance;
  return comparison.geant4.mean > 0 ? limit / comparison.geant4.mean : HUGE_VAL;
}

}  // namespace bench
