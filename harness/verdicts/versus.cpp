#include "verdicts/versus.hpp"

#include <set>

namespace bench {
namespace {

/// What two cases must share to be set against each other.
auto lane_of(Case const& key) {
  return std::tuple(key.problem, key.mode, key.is_single(), key.navigator == navigator_names[1]);
}

/// Of the cases in a lane: our engine's, or else that with the run's commonest navigator. Null if
/// the run has none.
CaseSummary const* usual_in_lane(Case const& key, std::vector<CaseSummary> const& cases) {
  auto const rank = [&](Case const& own) {
    auto const is_alike = [&](CaseSummary const& row) {
      return row.key.navigator == own.navigator;
    };
    return std::tuple(own.engine != Case().engine, -std::ranges::count_if(cases, is_alike),
                      own.engine, own.navigator);
  };
  CaseSummary const* usual = nullptr;
  for (CaseSummary const& row : cases) {
    if (lane_of(row.key) == lane_of(key) && (!usual || rank(row.key) < rank(usual->key)))
      usual = &row;
  }
  return usual;
}

Measured log_rate(CaseSummary const& row, RunHeader const& header) {
  auto const& [mean, sem] = row.primaries_per_s.value();
  double const samples = row.rates.empty() ? header.effort.repeats : row.rates.size();
  return {std::log(mean), std::pow(sem.value_or(0) / mean, 2), sem ? samples - 1 : 0};
}

/// Another engine or another suite hashes other things, so its input cannot be checked.
bool inputs_differ(Summary const& a, CaseSummary const& in_a, Summary const& b,
                   CaseSummary const& in_b) {
  if (a.header.imported || b.header.imported || in_a.key.engine != in_b.key.engine) return false;
  if (!in_a.input_sha256 || !in_b.input_sha256) return false;
  return in_a.input_sha256 != in_b.input_sha256 && in_a.bare_input_sha256 != in_b.input_sha256 &&
         in_a.input_sha256 != in_b.bare_input_sha256;
}

}  // namespace

Versus set_against(Summary const& a, Summary const& b) {
  std::set<decltype(lane_of({}))> shared;
  for (CaseSummary const& row : a.cases) {
    if (contains(b.cases, row.key, &CaseSummary::key)) shared.insert(lane_of(row.key));
  }
  Versus versus;
  std::set<CaseSummary const*> met;
  for (CaseSummary const& row : a.cases) {
    CaseSummary const* other = find_by(b.cases, row.key, &CaseSummary::key);
    if (!shared.contains(lane_of(row.key)) && usual_in_lane(row.key, a.cases) == &row)
      other = usual_in_lane(row.key, b.cases);
    met.insert(other);
    auto const leave_out = [&](std::string reason) {
      versus.left_out.push_back({row.key, std::move(reason)});
    };
    if (!other) {
      leave_out("only in A");
    } else if (!row.primaries_per_s) {
      leave_out(name_of(row.status) + " in A");
    } else if (!other->primaries_per_s) {
      leave_out(name_of(other->status) + " in B");
    } else if (inputs_differ(a, row, b, *other)) {
      leave_out("with other inputs");
    } else {
      versus.matches.push_back({&row, other, log_rate(*other, b.header) - log_rate(row, a.header)});
    }
  }
  for (CaseSummary const& row : b.cases) {
    if (!met.contains(&row)) versus.left_out.push_back({row.key, "only in B"});
  }
  return versus;
}

Measured mean_logarithm(std::span<Match const> matches) {
  Measured sum = matches.front().logarithm;
  for (Match const& each : matches.subspan(1)) sum = sum - -each.logarithm;
  double const count = matches.size();
  return {sum.value / count, sum.variance / (count * count), sum.freedom};
}

}  // namespace bench
