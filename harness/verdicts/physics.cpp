#include "verdicts/physics.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/groups.hpp"

namespace bench {
namespace {

/// The chance that a run whose random numbers alone have moved is called incompatible.
constexpr double alpha = 0.001;

/// A tally that few primaries reach has an error that is itself unreliable.
constexpr double worst_usable_error = 0.1;

/// Of a material's deposit, between two precisions or two navigators.
constexpr double variation_tolerance = 0.005;

constexpr double groups = shower::group_count;

/// Of the energy in a group. Rounding to the engine's quanta stays far below it.
constexpr double worst_imbalance = 1e-5;

/// So that a rare track does not fail a small run.
constexpr double tracks_always_allowed = 3;

/// Gathers the tallies of a result. A whole detector has thousands, and a year of verdicts reads
/// thousands of results, so it walks the bare JSON.
struct Collector {
  JsonNode const& result;
  Tallies& tallies;
  std::optional<JsonNode> freedoms = result.find("degrees_of_freedom");

  /// A list is of the planes of a dose mesh, whose errors come from its batches.
  void collect(Json const& node, std::string const& name, std::optional<double> batches) {
    if (node.is_array()) {
      auto const dose = result.find("dose");
      batches = dose ? dose->optional_number("batches") : std::nullopt;
      for (std::size_t i = 0; i < node.size(); ++i)
        collect(node[i], fmt::format("{}[{}]", name, i), batches);
    }
    if (!node.is_object()) return;
    if (auto const mean = node.find("mean"); mean != node.end() && mean->is_number())
      return add(node, *mean, name, batches);
    for (auto const& [key, member] : node.get_ref<Json::object_t const&>())
      collect(member, name.empty() ? key : name + "." + key, batches);
  }

  /// Two runs of one file of events differ only by their seeds, which `seed_sem` measures.
  void add(Json const& tally, double mean, std::string const& name, std::optional<double> batches) {
    for (char const* const key : {"seed_sem", "sem"}) {
      auto const error = tally.find(key);
      if (error == tally.end() || error->is_null()) continue;
      if (!error->is_number()) result["per_primary"].fail(name + "." + key + ": expected a number");
      double const sem = *error;
      double const samples = batches    ? *batches
                             : freedoms ? (*freedoms)[key].number() + 1
                                        : std::min(tallies.primaries, groups);
      tallies.by_name.insert_or_assign(tallies.by_name.end(), name,
                                       Measured{mean, sem * sem, std::max(samples - 1, 1.0)});
      return;
    }
  }
};

bool is_usable(Measured const& tally) {
  return tally.value > 0 && std::sqrt(tally.variance) <= worst_usable_error * tally.value;
}

/// A small sample may have missed the rare large deposits, and then understates its error.
void share_scatter(Tallies const& large, Tallies& small) {
  for (auto& [name, tally] : small.by_name) {
    auto const peer = large.by_name.find(name);
    if (peer == large.by_name.end()) continue;
    tally.variance =
        std::max(tally.variance, peer->second.variance * large.primaries / small.primaries);
  }
}

bool is_identical(CaseResult const& before, CaseResult const& after) {
  Sample const& old = before.repeats.back();
  Sample const& now = after.repeats.back();
  if (!now.digest) {
    auto const tallies = [](CaseResult const& result) -> Json const& {
      return result.engine_result.value()["per_primary"].value();
    };
    return tallies(before) == tallies(after);
  }
  // The repeats are longer than the digest run, and so see rarer changes.
  return before.digest_run.value().digest == after.digest_run.value().digest &&
         (old.primaries != now.primaries || old.digest == now.digest);
}

/// Its grounds have the tally.
Verdict verdict_on(TallyChange const& change, std::string word, std::string message) {
  auto const grounds = std::make_shared<Grounds>();
  grounds->subject = change.name;
  grounds->good = change.before;
  grounds->shift = change.shift;
  return {.word = std::move(word),
          .bad = change.is_significant,
          .message = std::move(message),
          .ratio = change.ratio,
          .grounds = grounds};
}

}  // namespace

Tallies read_tallies(JsonNode const& engine_result) {
  Tallies tallies;
  if (!engine_result.value().is_object()) return tallies;
  if (auto const all = engine_result.find("per_primary")) {
    tallies.primaries = engine_result["primaries"].number();
    Collector{engine_result, tallies}.collect(all->value(), "", std::nullopt);
  }
  return tallies;
}

std::optional<TallyChange> compare_tallies(Tallies const& before, Tallies const& after,
                                           std::size_t cases, double tolerance) {
  std::optional<TallyChange> worst;
  double worst_t = 0;
  double worst_p = 1;
  std::size_t compared = 0;
  for (auto const& [name, tally] : before.by_name) {
    Measured old = tally;
    auto const found = after.by_name.find(name);
    if (found == after.by_name.end()) continue;
    Measured now = found->second;
    if (!is_usable(old) && !is_usable(now)) continue;
    // A run that seldom or never reached a tally has no idea of its error. The other run has.
    auto const borrow = [](Measured& poor, Measured const& other, double primaries_ratio) {
      if (!is_usable(poor))
        poor.variance = std::max(poor.variance, other.variance * primaries_ratio);
    };
    borrow(old, now, after.primaries / before.primaries);
    borrow(now, old, before.primaries / after.primaries);
    ++compared;
    Measured const change = now - old;
    Measured excess = change;
    excess.value = std::abs(change.value) - tolerance * old.value;
    double const halfway = (old.value + now.value) / 2;
    // Ranked by t, because p runs out of range.
    double const t = excess.value / std::sqrt(excess.variance + 1e-30 * halfway * halfway);
    if (worst && t <= worst_t) continue;
    worst_t = t;
    worst_p = 2 * excess.p_above();
    worst = {name, std::nullopt, old, change.value, false};
    if (old.value <= 0) continue;
    double const ratio = now.value / old.value;
    double const margin = change.margin() / old.value;
    worst->ratio = {ratio, ratio - margin, ratio + margin};
  }
  if (worst) worst->is_significant = worst_p * compared * cases < alpha;
  return worst;
}

bool shows_mend(Tallies const& now, std::string const& name, Measured const& good, double shift) {
  auto const tally = now.by_name.find(name);
  if (tally == now.by_name.end()) return false;
  double const change = tally->second.value - good.value;
  return std::abs(change - shift) >
         std::max(std::abs(change), 2 * std::sqrt(tally->second.variance));
}

std::optional<Verdict> find_unsoundness(CaseResult const& result) {
  JsonNode const& output = result.engine_result.value();
  double const primaries = result.repeats.back().primaries;
  if (auto const imbalance = output.optional_number("worst_energy_imbalance")) {
    double energy = 0;
    if (auto const tallies = output.find("per_primary")) {
      for (std::string const key : {"total_deposit", "escaped_energy"}) {
        if (auto const tally = tallies->find(key)) energy += (*tally)["mean"].number();
      }
    }
    if (*imbalance > worst_imbalance * energy * std::ceil(primaries / groups)) {
      return Verdict{
          "unbalanced", true,
          fmt::format("energy is off by {:.3g} MeV in a group of primaries", *imbalance)};
    }
  }
  if (auto const lost = output.find("lost")) {
    double const tracks = lost->optional_number("tracks").value_or(0);
    if (tracks > tracks_always_allowed + result.max_lost_tracks * primaries) {
      return Verdict{
          "lost-tracks", true,
          fmt::format("{:.3g} tracks a primary were abandoned, and the problem allows {:g}",
                      tracks / primaries, result.max_lost_tracks)};
    }
  }
  return std::nullopt;
}

std::optional<Verdict> compare_deposits(CaseResult const& standard, CaseResult const& variation,
                                        std::size_t cases) {
  constexpr std::string_view prefix = "deposit_by_material.";
  Tallies materials = read_tallies(standard.engine_result.value());
  std::erase_if(materials.by_name,
                [&](auto const& tally) { return !tally.first.starts_with(prefix); });
  Tallies varied = read_tallies(variation.engine_result.value());
  bool const is_larger = varied.primaries > materials.primaries;
  share_scatter(is_larger ? varied : materials, is_larger ? materials : varied);
  auto const change = compare_tallies(materials, varied, cases, variation_tolerance);
  if (!change) return std::nullopt;
  bool const bad = change->is_significant;
  return verdict_on(*change, bad ? "deposits-differ" : "deposits-agree",
                    fmt::format("against {}, the material that differs most surely is {}",
                                standard.key.name(), change->name.substr(prefix.size())));
}

Verdict compare_physics(CaseResult const& before, CaseResult const& after, std::size_t cases) {
  if (is_identical(before, after)) return {"identical"};
  std::string const cause = after.repeats.back().digest ? "the digest differs" : "it has no digest";
  auto const change = compare_tallies(read_tallies(before.engine_result.value()),
                                      read_tallies(after.engine_result.value()), cases);
  if (!change) return {"changed", true, cause + ", and there are no tallies to compare"};
  std::string const worst = "the tally that differs most is " + change->name;
  if (change->is_significant) return verdict_on(*change, "incompatible", worst);
  return verdict_on(*change, "compatible", cause + "; " + worst);
}

}  // namespace bench
