#include "tasks/measured.hpp"

#include "catalog/detect.hpp"
#include "measured/catalogue.hpp"
#include "support/countdown.hpp"
#include "support/error.hpp"
#include "support/table.hpp"
#include "tasks/locations.hpp"

namespace bench {
namespace {

using measured::Check;
using measured::Sampler;

/// Of the engine's primaries.
constexpr double geant4_sample = 0.05;

void check_filters(Words const& filters, std::vector<Check> const& checks) {
  for (std::string const& filter : filters) {
    auto const is_meant = [&](Check const& check) { return matches_name(filter, check.name); };
    if (std::ranges::any_of(checks, is_meant)) continue;
    Check const& first = checks.front();
    throw InputError("--filter '{}' matches no check{}", filter,
                     first.message ? fmt::format(" ({})", *first.message) : "");
  }
}

/// `geant4` may be null. Says whether a program has refused its input.
bool carry_out(Check& check, Sampler const& engine, Sampler const* geant4) {
  try {
    check.engine = check.perform(engine);
    if (geant4) check.geant4 = check.perform(*geant4);
    return false;
  } catch (SimulationFailure const& failure) {
    check.message = failure.what();
    check.has_failed = !failure.is_unsupported;
    return failure.is_refusal && check.has_failed;
  } catch (InputError const& error) {  // Of a result.
    check.message = error.what();
    check.has_failed = true;
    return false;
  }
}

}  // namespace

measured::Report compare_with_measurements(ValidateOptions const& options,
                                           CrossSectionScale const& scale) {
  CatalogOptions const& catalog = options.catalog;
  Words const& filters = catalog.selection.filters;
  std::vector<Check> checks = measured::load_checks(data_folders(catalog));
  check_filters(filters, checks);
  Seconds const timeout(options.timeout);
  auto const program = make_engine(
      {Case().engine, Adapter::shower_sim,
       catalog.engine.empty() ? programs_folder() / Case().engine : Path(catalog.engine)});
  program->prepare(timeout);
  Case const key{"", options.mode, Case().engine, options.navigator, options.precision};
  PhysicsList const list =
      options.list == name_of(PhysicsList::basic) ? PhysicsList::basic : PhysicsList::precise;
  Division division;
  division.cores = options.threads ? *options.threads : detect_hardware().cores;
  Sampler const engine({program.get(), key, list, division, options.fraction, scale, timeout});
  Sampler const geant4({program.get(),
                        {"", std::string(geant4_mode)},
                        list,
                        division,
                        geant4_sample * options.fraction,
                        {},
                        timeout});
  if (auto const reason = engine.limitation())
    throw InputError("the checks cannot run in --mode {}: {}", options.mode, *reason);
  auto const no_geant4 = geant4.limitation();
  if (no_geant4 && options.fresh) throw InputError("Geant4 cannot run: {}", *no_geant4);

  auto const is_chosen = [&](Check const& check) { return passes_filters(filters, check.name); };
  measured::Report report{key, list, options.fraction, scale, program->record().build};
  Countdown countdown(std::ranges::count_if(checks, is_chosen));
  for (Check& check : checks) {
    if (!is_chosen(check)) continue;
    bool const wants_geant4 = options.fresh || (!options.plots.empty() && !check.geant4);
    if (check.perform) {
      report.has_met_bad_input |=
          carry_out(check, engine, wants_geant4 && !no_geant4 ? &geant4 : nullptr);
    }
    countdown.finish(fmt::format("{}: {}", check.name, measured::name_of(check.verdict())));
    report.checks.push_back(check);
  }
  if (auto const summary = measured::summarise_lockwood(checks)) report.checks.push_back(*summary);
  return report;
}

}  // namespace bench
