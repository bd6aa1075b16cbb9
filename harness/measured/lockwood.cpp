// Electrons' depth doses, by calorimetry.

#include <nlohmann/json.hpp>

#include "measured/catalogue.hpp"
#include "measured/data_table.hpp"
#include "measured/target.hpp"
#include "support/error.hpp"

namespace bench::measured {
namespace {

constexpr char lockwood_prefix[] = "lockwood-";
constexpr char lockwood_credit[] =
    "Data: Lockwood, Ruggles, Miller and Halbleib, SAND79-0414 (1980), as transcribed in "
    "CBienvenue/Radiant-Examples and Geant4's TestEm11.";
constexpr std::array<Slicing, 2> both_slicings = {{{60, true}, {60, false}}};

// In percent of the measured peak.
constexpr double median_limit = 3;
constexpr double worst_limit = 9;
constexpr double two_ways_limit = 1.5;

std::string rms_name(Slicing slicing) { return "RMS, " + slicing.name(); }

Check lockwood_check(JsonNode const& entry, Path const& folder) {
  DataTable const table(folder / entry["file"].text());
  std::vector<double> const depths = table.numbers("depth", 0);
  double const range = entry["range"].positive_number();
  double const foil = entry["foil"].positive_number();
  auto const column = [&](char const* name, double uncertainty) {
    Curve curve;
    for (double const dose : table.numbers(name, 0))
      curve.points.push_back({depths[curve.points.size()], dose, uncertainty * dose});
    return curve;
  };
  Curve const data = column("dose", entry.optional_number("uncertainty").value_or(0));
  double const peak = peak_of(data);
  if (peak == 0) entry["file"].fail("its doses are all 0");
  Target const target = read_target(entry, read_energy(entry),
                                    std::max(1.2 * range, std::ranges::max(depths) + foil / 2));
  double const range_cut = 0.01 * range * target.thickness() / target.depth_at(HUGE_VAL);
  Check check{.name = lockwood_prefix + entry["name"].text(),
              .description = "Depth dose, averaged over the calorimeter's foil",
              .credit = lockwood_credit,
              .x_label = "Depth (g/cm²)",
              .y_label = "Dose (MeV cm²/g per electron)",
              .reference = {data}};
  check.perform = [=](Sampler const& sampler) {
    Outcome outcome;
    for (Slicing const slicing : both_slicings) {
      DepthDose const dose = depth_dose(sampler, target, slicing, range_cut, 400'000);
      Curve const& curve = outcome.curves.emplace_back(
          Curve{slicing.name(),
                list_of(depths, [&](double depth) { return dose.average(depth, foil); })});
      outcome.figures.push_back(rms_deviation(rms_name(slicing), curve, data, peak, worst_limit));
    }
    outcome.figures.push_back(largest_difference("mesh less layers", outcome.curves[0],
                                                 outcome.curves[1], peak, two_ways_limit));
    return outcome;
  };
  if (table.has("option4")) {
    Curve const curve = column("option4", 0);
    check.geant4 = {{{"option 4, from the data", curve.points}},
                    {rms_deviation(rms_name(both_slicings[1]), curve, data, peak, worst_limit)}};
  }
  return check;
}

/// Of one program's outcomes.
Outcome summary_of(std::vector<std::optional<Outcome>> const& outcomes) {
  Outcome summary;
  for (Slicing const slicing : both_slicings) {
    std::vector<Figure> found;
    Curve curve{slicing.name()};
    for (auto const& outcome : outcomes) {
      auto const* const rms =
          outcome ? find_by(outcome->figures, rms_name(slicing), &Figure::name) : nullptr;
      if (!rms) break;
      curve.points.push_back({static_cast<double>(found.size()), rms->value, rms->error});
      found.push_back(*rms);
    }
    if (found.size() < outcomes.size()) continue;
    std::ranges::sort(found, {}, &Figure::value);
    Figure const& low = found[(found.size() - 1) / 2];
    Figure const& high = found[found.size() / 2];
    summary.curves.push_back(curve);
    summary.figures.push_back({"median " + low.name, (low.value + high.value) / 2,
                               (low.error + high.error) / 2, median_limit});
    summary.figures.push_back(found.back());
    summary.figures.back().name.insert(0, "worst ");
  }
  return summary;
}

}  // namespace

std::vector<Check> lockwood_checks(JsonNode const& part, Path const& folder) {
  return list_of(part["curves"].elements(),
                 [&](JsonNode const& entry) { return lockwood_check(entry, folder); });
}

std::optional<Check> summarise_lockwood(std::vector<Check> const& checks) {
  std::vector<Check> curves = checks;
  std::erase_if(curves, [](Check const& check) { return check.credit != lockwood_credit; });
  auto const has_run = [](Check const& check) { return check.engine.has_value(); };
  if (curves.empty() || !std::ranges::all_of(curves, has_run)) return std::nullopt;
  auto const label = [](Check const& check) {
    return check.name.substr(std::string_view(lockwood_prefix).size());
  };
  return Check{.name = "lockwood",
               .description = "Each depth dose's deviation from its measurement",
               .credit = lockwood_credit,
               .y_label = "RMS (% of the peak)",
               .categories = list_of(curves, label),
               .engine = summary_of(list_of(curves, &Check::engine)),
               .geant4 = summary_of(list_of(curves, &Check::geant4))};
}

}  // namespace bench::measured
