#include "validation/scores.hpp"

#include <algorithm>
#include <cmath>

#include "core/groups.hpp"

namespace bench {
namespace {

constexpr std::size_t least_batches_for_rms = 4;

double read_amount(JsonNode const& node) {
  if (node.number() < 0) node.fail("expected a number, 0 or more");
  return node.number();
}

Score read_score(JsonNode const& node) {
  auto const rms_sem = node.find("rms_sem");
  return {read_amount(node["mean"]), read_amount(node["sem"]),
          rms_sem ? std::optional(read_amount(*rms_sem)) : std::nullopt};
}

ScoresByName read_by_name(JsonNode const& node) {
  ScoresByName scores;
  for (auto const& [name, member] : node.members()) {
    if (Score const score = read_score(member); score.mean > 0) scores[name] = score;
  }
  return scores;
}

Score pool_score(std::vector<Score> const& parts, std::int64_t primaries_each) {
  auto const count = static_cast<double>(parts.size());
  double mean = 0;
  double variance = 0;  // Of one part's mean.
  for (Score const& part : parts) {
    mean += part.mean / count;
    variance += part.sem * part.sem / count;
  }
  Score pooled{mean, std::sqrt(variance / count)};
  if (parts.size() < least_batches_for_rms || variance == 0) return pooled;
  // A long tail makes the parts' variances scatter more than those of a normal distribution do.
  double const scatter = sum_of(parts, [&](Score const& part) {
    return std::pow(part.sem * part.sem / variance - 1, 2) / (count - 1);
  });
  double const normal_scatter =
      2.0 / (std::min<std::int64_t>(primaries_each, shower::group_count) - 1);
  double const rms = std::sqrt(variance * primaries_each);
  pooled.rms_sem = rms / 2 * std::sqrt(std::max(scatter, normal_scatter) / count);
  return pooled;
}

ScoresByName pool_by_name(std::vector<Scores> const& batches, ScoresByName Scores::*table) {
  std::map<std::string, std::vector<Score>> parts;
  for (Scores const& batch : batches) {
    for (auto const& [name, score] : batch.*table) parts[name].push_back(score);
  }
  ScoresByName pooled;
  for (auto& [name, scores] : parts) {
    scores.resize(batches.size());  // The other batches left nothing there.
    pooled[name] = pool_score(scores, batches.front().primaries);
  }
  return pooled;
}

}  // namespace

Scores read_scores(JsonNode const& root) {
  JsonNode const tallies = root["per_primary"];
  auto const planes = tallies.find("depth_dose");
  auto const depth_dose = planes ? list_of(planes->elements(), read_score) : std::vector<Score>();
  return {root["primaries"].integer(2),
          read_score(tallies["total_deposit"]),
          read_score(tallies["escaped_energy"]),
          read_by_name(tallies["deposit_by_material"]),
          read_by_name(tallies["deposit_by_volume"]),
          depth_dose};
}

Scores pool(std::vector<Scores> const& batches) {
  std::int64_t const each = batches.front().primaries;
  auto const pool_one = [&](auto const& tally) {
    return pool_score(list_of(batches, tally), each);
  };
  std::vector<Score> depth_dose(batches.front().depth_dose.size());
  for (std::size_t i = 0; i < depth_dose.size(); ++i) {
    depth_dose[i] = pool_one([i](Scores const& batch) { return batch.depth_dose.at(i); });
  }
  return {each * std::ssize(batches),
          pool_one(&Scores::total_deposit),
          pool_one(&Scores::escaped_energy),
          pool_by_name(batches, &Scores::by_material),
          pool_by_name(batches, &Scores::by_volume),
          depth_dose};
}

}  // namespace bench
