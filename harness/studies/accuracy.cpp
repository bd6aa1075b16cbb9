#include "studies/accuracy.hpp"

#include <cmath>

namespace bench {
namespace {

/// A material with less of the deposit is too noisy to judge in a few seconds.
constexpr double least_deposit_share = 0.005;

AccuracyPoint compare_deposits(TuningTrial const& trial, TuningTrial const& reference) {
  AccuracyPoint point{trial};
  if (!trial.is_ok()) return point;
  if (trial.key == reference.key) return {trial, std::nullopt, 0, 0};
  double const total =
      sum_of(reference.deposits, [](auto const& each) { return each.second.mean; });
  for (auto const& [name, expected] : reference.deposits) {
    if (expected.mean <= least_deposit_share * total) continue;
    auto const found = trial.deposits.find(name);
    if (found == trial.deposits.end() || !found->second.sem || !expected.sem) return {trial};
    double const error = found->second.mean / expected.mean - 1;
    double const bound =
        std::abs(error) + 2 * std::hypot(*found->second.sem, *expected.sem) / expected.mean;
    if (bound > point.bound.value_or(-1)) point = {trial, name, error, bound};
  }
  return point;
}

}  // namespace

void sweep_accuracy(TrialBook& book, TrialKey const& usual, std::vector<double> const& range_cuts,
                    double max_error) {
  Accuracy& accuracy = book.tuning().accuracy.emplace(Accuracy{max_error});
  auto& points = accuracy.points;
  std::vector<std::optional<double>> cuts = {std::nullopt};
  cuts.insert(cuts.end(), range_cuts.begin(), range_cuts.end());
  for (std::string_view const precision : precision_names) {
    Job job = book.job();
    job.key.precision = precision;
    if (find_obstacle(job) || (job.key.mode == geant4_mode && job.key.is_single())) continue;
    for (auto const& cut : cuts) {
      TuningTrial const trial = book.measure(
          {usual.settings, usual.primaries, std::nullopt, job.key.precision, cut}, "accuracy");
      AccuracyPoint point = compare_deposits(trial, points.empty() ? trial : points.front().trial);
      point.is_within = point.bound && *point.bound <= max_error;
      if (point.is_within &&
          (!accuracy.fastest || trial.rate() > points[*accuracy.fastest].trial.rate())) {
        accuracy.fastest = points.size();
      }
      points.push_back(point);
      if (!points.front().trial.is_ok()) return;
    }
  }
}

}  // namespace bench
