#pragma once

#include <algorithm>

#include "catalog/detect.hpp"
#include "engines/shower_sim.hpp"
#include "support/countdown.hpp"
#include "support/error.hpp"
#include "support/table.hpp"
#include "tasks/locations.hpp"
#include "validation/findings.hpp"
#include "validation/reference.hpp"

namespace bench {

/// Runs trials as the options say.
class Validator {
 public:
  Validator(ValidateOptions const& options, CrossSectionScale scale)
      : options_(options), scale_(std::move(scale)) {
    CatalogOptions const& catalog = options.catalog;
    Path const folder = catalog.problems.empty() ? problems_folder(catalog) / "validation"
                                                 : problems_folder(catalog);
    trials_ = load_trials(folder, catalog.selection.filters, options.list);
    references_ = options.references.empty() ? folder / "geant4" : Path(options.references);
    Path program =
        catalog.engine.empty() ? programs_folder() / Case().engine : Path(catalog.engine);
    if (options.store) program = geant4_program_beside(program);
    engine_ = make_engine({Case().engine, Adapter::shower_sim, program});
    engine_->prepare(Seconds(options.timeout));
    division_.cores = options.threads ? *options.threads : detect_hardware().cores;
  }

  /// Bad input shows before anything has run.
  Validation run() {
    std::vector<Plan> plans;
    for (Trial& trial : trials_) plans.push_back(plan_for(trial));
    Validation validation{key("", options_.mode), options_.fraction, scale_,
                          engine_->record().build};
    Countdown countdown(plans.size());
    for (Plan const& plan : plans) {
      Finding const& finding = validation.findings.emplace_back(carry_out(plan));
      countdown.finish(plan.trial.problem.name + ": " + finding.verdict());
    }
    return validation;
  }

  /// Runs Geant4 alone. Says whether every problem now has a stored result.
  bool store() {
    std::vector<Plan> plans;
    for (Trial& trial : trials_) plans.push_back(find_files(trial));
    make_writable_folder(references_);
    bool is_complete = true;
    Countdown countdown(plans.size());
    for (Plan const& plan : plans) {
      try {
        countdown.finish(plan.trial.problem.name + ": " + renew_reference(plan));
        fmt::print("{}\n", reference_file(plan.trial).string());
      } catch (SimulationFailure const& failure) {
        has_met_bad_input_ |= failure.is_refusal;
        is_complete = false;
        countdown.finish(plan.trial.problem.name + ": not stored: " + failure.what());
      }
    }
    return is_complete;
  }

  bool has_met_bad_input() const { return has_met_bad_input_; }

 private:
  struct Plan {
    Trial& trial;
    GeometryLookup geometry;
    std::optional<Reference> stored{};
    std::optional<std::string> obstacle{};
  };

  Case key(std::string const& problem, std::string_view mode) const {
    if (mode == geant4_mode) return {problem, std::string(mode)};
    return {problem, std::string(mode), Case().engine, options_.navigator, options_.precision};
  }

  Job job(Plan const& plan, std::string_view mode) const {
    Problem const& problem = plan.trial.problem;
    return {key(problem.name, mode), engine_.get(), problem, plan.geometry, division_};
  }

  Path reference_file(Trial const& trial) const {
    return references_ / (trial.problem.name + ".json");
  }

  /// Only an outside file may be absent.
  Plan find_files(Trial& trial) const {
    Plan plan{trial, find_geometry(trial.problem, data_folders(options_.catalog))};
    if (plan.geometry.file) return plan;
    if (!trial.problem.outside) {
      throw InputError("{}.json: {}", (trial.problem.folder / trial.problem.name).string(),
                       plan.geometry.message);
    }
    plan.obstacle = plan.geometry.message;
    return plan;
  }

  Plan plan_for(Trial& trial) const {
    Plan plan = find_files(trial);
    if (auto const reason = engine_->limitation(job(plan, options_.mode))) {
      throw InputError("{} cannot run in --mode {}: {}", trial.problem.name, options_.mode,
                       *reason);
    }
    if (plan.obstacle) return plan;
    if (!options_.fresh) {
      plan.stored = load_reference(reference_file(trial), plan.geometry);
    }
    auto const reason = engine_->limitation(job(plan, geant4_mode));
    if (reason && options_.fresh) throw InputError("Geant4 cannot run: {}", *reason);
    if (reason && !plan.stored) plan.obstacle = "no Geant4 result is stored, and " + *reason;
    return plan;
  }

  Simulation geant4_side(Plan const& plan) const {
    return {job(plan, geant4_mode), plan.trial.seed, plan.trial.geant4_primaries,
            options_.fraction};
  }

  Reference run_geant4(Plan const& plan) const {
    return {plan.geometry.input_sha256, engine_->record().geant4.value_or("unknown"),
            simulate(geant4_side(plan), Seconds(options_.timeout))};
  }

  /// Whether the stored result is of this input and this Geant4, and large enough.
  bool is_up_to_date(Plan const& plan) const try {
    auto const stored = load_reference(reference_file(plan.trial), plan.geometry);
    return stored && stored->geant4 == engine_->record().geant4 &&
           stored->scores.primaries >= geant4_side(plan).primaries();
  } catch (InputError const&) {
    return false;
  }

  /// Says what it did. Throws `SimulationFailure`.
  std::string renew_reference(Plan const& plan) const {
    if (plan.obstacle) throw SimulationFailure(*plan.obstacle, false);
    if (!options_.fresh && is_up_to_date(plan)) return "up to date";
    Reference const reference = run_geant4(plan);
    store_reference(reference_file(plan.trial), reference);
    return fmt::format("stored {} primaries", reference.scores.primaries);
  }

  Finding carry_out(Plan const& plan) {
    Trial& trial = plan.trial;
    if (plan.obstacle) return {&trial, Agreement::skipped, plan.obstacle};
    try {
      Reference const reference = plan.stored ? *plan.stored : run_geant4(plan);
      if (trial.energy == 0)
        trial.energy = reference.scores.total_deposit.mean + reference.scores.escaped_energy.mean;
      Scores const scores = simulate(
          {job(plan, options_.mode), trial.seed, trial.engine_primaries, options_.fraction, scale_},
          Seconds(options_.timeout));
      auto const comparisons = compare_scores(trial, scores, reference.scores);
      bool const agrees = std::ranges::all_of(comparisons, &Comparison::agrees);
      return {.trial = &trial,
              .status = agrees ? Agreement::agrees : Agreement::disagrees,
              .engine_primaries = scores.primaries,
              .geant4_primaries = reference.scores.primaries,
              .geant4 = reference.geant4,
              .is_from_store = plan.stored.has_value(),
              .comparisons = comparisons};
    } catch (SimulationFailure const& failure) {
      if (failure.is_unsupported) return {&trial, Agreement::skipped, failure.what()};
      has_met_bad_input_ |= failure.is_refusal;
      return {&trial, Agreement::failed, failure.what()};
    } catch (InputError const& error) {
      has_met_bad_input_ = true;
      return {&trial, Agreement::failed, error.what()};
    }
  }

  ValidateOptions const& options_;
  CrossSectionScale scale_;
  std::vector<Trial> trials_;
  Path references_;
  std::unique_ptr<Engine> engine_;
  Division division_;
  bool has_met_bad_input_ = false;
};

}  // namespace bench
