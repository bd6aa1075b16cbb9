#include "validation/agreement.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <set>

#include "catalog/case.hpp"
#include "support/error.hpp"

namespace bench {
namespace {

/// What holds less of the deposit, or carries off less of the beam's energy, is not judged.
constexpr double least_share = 0.002;

constexpr double main_share = 0.01;
constexpr double worst_main_error = 0.005;
constexpr double resolution_tolerance = 0.05;

/// A volume, a layer and the escaped energy may differ by this many of a material's tolerances.
constexpr double detail_factor = 2;

/// The total and the materials are held to their tolerance itself, unless it is under three
/// standard errors. The rest get four more: there are thousands of volumes and layers, and a
/// spread's error is itself uncertain.
double allowance_for(Quantity quantity, double tolerance, double error) {
  bool const is_strict = quantity == Quantity::total || quantity == Quantity::material;
  return is_strict ? std::max(3 * error - tolerance, 0.0) : 4 * error;
}

Score score_of(ScoresByName const& scores, std::string const& name) {
  return scores.contains(name) ? scores.at(name) : Score();
}

/// With `layer_2` before `layer_10`.
Words names_in_either(ScoresByName const& left, ScoresByName const& right) {
  ScoresByName both = left;
  both.insert(right.begin(), right.end());
  Words sorted = list_of(both, &ScoresByName::value_type::first);
  std::ranges::sort(sorted, [](auto const& first, auto const& second) {
    return ::strverscmp(first.c_str(), second.c_str()) < 0;
  });
  return sorted;
}

struct Comparer {
  Scores const& engine;
  Scores const& geant4;
  double tolerance;
  std::vector<Comparison> found{};

  /// A sample that seldom reached a tally underrates its own error, so both take the wider spread.
  Comparison of_means(Quantity quantity, std::string const& name, Score ours, Score theirs,
                      double fraction) const {
    double const error = std::max(engine.rms(ours), geant4.rms(theirs)) *
                         std::sqrt(1.0 / engine.primaries + 1.0 / geant4.primaries);
    double const limit = fraction * theirs.mean;
    return {quantity, name, ours, theirs, error, limit, allowance_for(quantity, limit, error)};
  }

  Comparison of_deposits(Quantity quantity, std::string const& name, double fraction) const {
    auto const table = quantity == Quantity::material ? &Scores::by_material : &Scores::by_volume;
    Comparison result = of_means(quantity, name, score_of(engine.*table, name),
                                 score_of(geant4.*table, name), fraction);
    if (result.geant4.mean > 0) result.share = result.geant4.mean / geant4.total_deposit.mean;
    return result;
  }

  bool counts(Comparison const& deposit) const {
    return deposit.share >= least_share ||
           deposit.engine.mean >= least_share * engine.total_deposit.mean;
  }

  void add_totals(double energy) {
    found.push_back(
        of_means(Quantity::total, "", engine.total_deposit, geant4.total_deposit, tolerance));
    if (std::max(engine.escaped_energy.mean, geant4.escaped_energy.mean) >= least_share * energy) {
      found.push_back(of_means(Quantity::escaped, "", engine.escaped_energy, geant4.escaped_energy,
                               detail_factor * tolerance));
    }
  }

  void add_materials() {
    for (std::string const& name : names_in_either(engine.by_material, geant4.by_material)) {
      Comparison const deposit = of_deposits(Quantity::material, name, tolerance);
      if (!counts(deposit)) continue;
      found.push_back(deposit);
      if (deposit.engine.rms_sem && deposit.geant4.rms_sem) add_resolution(deposit);
    }
  }

  void add_resolution(Comparison const& deposit) {
    auto const resolution = [](Scores const& scores, Score const& score) {
      return Score{scores.rms(score) / score.mean, *score.rms_sem / score.mean};
    };
    Score const ours = resolution(engine, deposit.engine);
    Score const theirs = resolution(geant4, deposit.geant4);
    double const error = std::hypot(ours.sem, theirs.sem);
    double const limit = resolution_tolerance * theirs.mean;
    found.push_back({Quantity::resolution, deposit.name, ours, theirs, error, limit,
                     allowance_for(Quantity::resolution, limit, error), deposit.share});
  }

  /// In a steep tail, a tiny shift in depth is a large ratio: there the peak sets the tolerance.
  void add_profile(std::string const& glob, Words const& layers) {
    double peak = 0;
    for (std::string const& name : layers) {
      peak = std::max(peak, score_of(geant4.by_volume, name).mean);
    }
    for (std::string const& name : layers) {
      Comparison layer = of_deposits(Quantity::profile, name, detail_factor * tolerance);
      layer.tolerance = std::max(layer.tolerance, tolerance * peak);
      layer.profile = glob;
      found.push_back(layer);
    }
  }

  /// Each plane is held to a fraction of the curve's peak.
  void add_depth_dose() {
    if (engine.depth_dose.size() != geant4.depth_dose.size()) {
      throw InputError("the two depth-dose curves differ in their number of planes");
    }
    double peak = 0;
    for (Score const& plane : geant4.depth_dose) peak = std::max(peak, plane.mean);
    for (std::size_t i = 0; i < geant4.depth_dose.size(); ++i) {
      Comparison plane = of_means(Quantity::dose, fmt::format("plane {}", i), engine.depth_dose[i],
                                  geant4.depth_dose[i], 0);
      plane.tolerance = tolerance * peak;
      plane.profile = "depth dose";
      found.push_back(plane);
    }
  }

  void add_volume(std::string const& name) {
    Comparison const deposit = of_deposits(Quantity::volume, name, detail_factor * tolerance);
    if (counts(deposit)) found.push_back(deposit);
  }
};

}  // namespace

double Comparison::strain() const {
  return difference() == 0 ? 0 : std::abs(difference()) / (tolerance + allowance);
}

bool Comparison::is_imprecise() const {
  return quantity == Quantity::material && share >= main_share &&
         error >= worst_main_error * geant4.mean;
}

double tolerance_for(Trial const& trial) {
  bool const is_rough = trial.problem.list == PhysicsList::basic && trial.energy < 0.5;
  return trial.tolerance.value_or(is_rough ? 0.02 : 0.01);
}

std::vector<Comparison> compare_scores(Trial const& trial, Scores const& engine,
                                       Scores const& geant4) {
  Comparer comparer{engine, geant4, tolerance_for(trial)};
  comparer.add_totals(trial.energy);
  comparer.add_materials();
  comparer.add_depth_dose();
  Words const volumes = names_in_either(engine.by_volume, geant4.by_volume);
  std::set<std::string> in_profiles;
  for (std::string const& glob : trial.profiles) {
    Words layers = volumes;
    std::erase_if(layers, [&](std::string const& name) { return !matches_name(glob, name); });
    if (layers.empty()) {
      throw InputError("{}.json: profiles: '{}' matches no volume that has a deposit",
                       trial.problem.name, glob);
    }
    comparer.add_profile(glob, layers);
    in_profiles.insert(layers.begin(), layers.end());
  }
  for (std::string const& name : volumes) {
    if (!in_profiles.contains(name)) comparer.add_volume(name);
  }
  return comparer.found;
}

}  // namespace bench
