#include "results/energy.hpp"

#include <algorithm>
#include <numeric>

#include "support/fields.hpp"
#include "support/table.hpp"

namespace bench {
namespace {

enum class Blend { mean, least, most };

struct EnergyFigure {
  char const* key;
  std::optional<double> Energy::*member;
  Blend blend;
};

constexpr std::array<EnergyFigure, 7> energy_figures = {
    {{"gpu_watts", &Energy::gpu_watts, Blend::mean},
     {"cpu_watts", &Energy::cpu_watts, Blend::mean},
     {"clock_mhz", &Energy::clock_mhz, Blend::mean},
     {"least_clock_mhz", &Energy::least_clock_mhz, Blend::least},
     {"top_clock_mhz", &Energy::top_clock_mhz, Blend::most},
     {"memory_clock_mhz", &Energy::memory_clock_mhz, Blend::mean},
     {"celsius", &Energy::celsius, Blend::most}}};

/// A busy card often touches its power cap, at no cost while it keeps this much of its clock.
constexpr double harmless_clock_share = 0.95;

std::optional<double> blended(std::vector<double> const& values, Blend blend) {
  if (values.empty()) return std::nullopt;
  if (blend == Blend::mean) return std::reduce(values.begin(), values.end()) / values.size();
  return blend == Blend::least ? std::ranges::min(values) : std::ranges::max(values);
}

}  // namespace

std::optional<double> Energy::events_per_wh(double events_per_s, bool uses_gpu) const {
  if (!((uses_gpu ? gpu_watts : cpu_watts) > 0)) return std::nullopt;
  return events_per_s * 3600 / (gpu_watts.value_or(0) + cpu_watts.value_or(0));
}

std::optional<std::string> Energy::disturbance() const {
  Words causes;
  if (other_users > 0) causes.push_back("the card had " + format_count(*other_users, "other user"));
  Words reasons = throttling.value_or(Words());
  if (top_clock_mhz && clock_mhz >= harmless_clock_share * *top_clock_mhz)
    std::erase(reasons, "power-cap");
  if (!reasons.empty())
    causes.push_back(fmt::format("the card was throttled ({})", joined(reasons, ", ")));
  if (causes.empty()) return std::nullopt;
  return joined(causes, ", and ");
}

std::optional<bool> Energy::is_disturbed() const {
  return throttling || other_users ? std::optional(disturbance().has_value()) : std::nullopt;
}

std::optional<Energy> combine(std::span<Energy const> parts) {
  Energy all;
  for (auto const& [key, member, blend] : energy_figures) {
    std::vector<double> values;
    for (Energy const& part : parts) {
      if (part.*member) values.push_back(*(part.*member));
    }
    all.*member = blended(values, blend);
  }
  for (Energy const& part : parts) {
    all.other_users = std::max(all.other_users, part.other_users);
    if (!part.throttling) continue;
    Words& reasons = all.throttling ? *all.throttling : all.throttling.emplace();
    for (std::string const& reason : *part.throttling) {
      if (!contains(reasons, reason)) reasons.push_back(reason);
    }
  }
  return all == Energy() ? std::nullopt : std::optional(all);
}

void fields(Fields& field, Energy& energy) {
  for (auto const& [key, member, blend] : energy_figures) field(key, energy.*member);
  field("throttling", energy.throttling);
  field("other_users", energy.other_users);
  field.derived("disturbed", energy.is_disturbed());
  field.derived("disturbance", energy.disturbance());
}

}  // namespace bench
