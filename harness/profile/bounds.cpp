#include "profile/bounds.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace bench {
namespace {

/// With no unit this busy, Nsight Compute's own rule also blames latency.
constexpr double busy_share = 0.6;
constexpr double few_lanes = 24;
constexpr double low_occupancy = 0.5;
constexpr double many_local_instructions = 0.03;

std::string awaited_by(std::string const& stall) {
  static std::map<std::string, std::string> const meanings = {
      {"barrier", "the block's other warps"},
      {"branch_resolving", "the targets of branches"},
      {"imc_miss", "the cache of constants"},
      {"lg_throttle", "room in the queue to memory"},
      {"long_scoreboard", "loads from memory"},
      {"math_pipe_throttle", "a busy arithmetic pipe"},
      {"membar", "memory fences"},
      {"no_instruction", "instructions to be fetched"},
      {"not_selected", "their turn"},
      {"short_scoreboard", "special functions, shuffles or constants"},
      {"wait", "the results of earlier instructions"}};
  return meanings.contains(stall) ? meanings.at(stall) : stall;
}

Words aggravations(Counters const& counters, bool is_latency) {
  Words all;
  if (counters.active_lanes && *counters.active_lanes < few_lanes)
    all.push_back(fmt::format("only {:.0f} of 32 lanes are active", *counters.active_lanes));
  auto const& theoretical = counters.theoretical_occupancy;
  auto const& achieved = counters.achieved_occupancy;
  if (is_latency && theoretical && achieved && *achieved < *theoretical / 2) {
    all.push_back(fmt::format("too few tracks leave occupancy at {:.0f}%", 100 * *achieved));
  } else if (is_latency && theoretical && *theoretical < low_occupancy && counters.registers) {
    all.push_back(fmt::format("{:.0f} registers hold occupancy to {:.0f}%", *counters.registers,
                              100 * *theoretical));
  }
  if (counters.local_instructions > many_local_instructions) {
    all.push_back(fmt::format("spills and the stack take {:.0f}% of its instructions",
                              100 * *counters.local_instructions));
  }
  return all;
}

}  // namespace

std::vector<std::pair<std::string, double>> ranked_stalls(Counters const& counters) {
  std::vector<std::pair<std::string, double>> ranked;
  for (auto const& stall : counters.stalls) {
    if (stall.first != "selected") ranked.emplace_back(stall);
  }
  std::ranges::stable_sort(ranked, std::greater(), [](auto const& each) { return each.second; });
  return ranked;
}

std::optional<std::string> describe_bound(Counters const& counters) {
  if (!counters.fp64_use || !counters.memory_use || !counters.issue_use) return std::nullopt;
  auto const [use, unit] = std::max({std::pair(*counters.fp64_use, "the FP64 pipe"),
                                     std::pair(*counters.memory_use, "memory bandwidth"),
                                     std::pair(*counters.issue_use, "instruction issue")});
  bool const is_latency = use < busy_share;
  std::string text = fmt::format("Bound by {}, at {:.0f}% of its peak", unit, 100 * use);
  if (is_latency) {
    text = fmt::format("Bound by latency: the busiest unit, {}, is at {:.0f}%", unit, 100 * use);
    if (auto const stalls = ranked_stalls(counters); !stalls.empty()) {
      text += fmt::format(", and warps spend {:.0f}% of their time waiting for {}",
                          100 * stalls[0].second, awaited_by(stalls[0].first));
    }
  }
  for (std::string const& more : aggravations(counters, is_latency)) text += "; " + more;
  return text + ".";
}

}  // namespace bench
