#include "verdicts/kernels.hpp"

#include "results/kernel_needs.hpp"

namespace bench {
namespace {

/// Any edit moves a kernel by less than these.
constexpr std::int64_t least_registers = 4;
constexpr std::int64_t least_local_bytes = 16;

std::optional<std::string> architecture_in(JsonNode const& result) {
  auto const device = result["system"].find("device");
  return device ? device->optional_text("architecture") : std::nullopt;
}

}  // namespace

Verdict compare_kernels(CaseResult const& earlier, CaseResult const& result) {
  auto const before = read_kernel_needs(earlier.engine_result);
  auto const after = read_kernel_needs(result.engine_result);
  if (before.empty() || after.empty()) return {};
  if (architecture_in(*earlier.engine_result) != architecture_in(*result.engine_result))
    return {"hardware-changed"};
  Words changes;
  bool has_more_registers = false;
  bool has_more_spills = false;
  for (KernelNeeds const& now : after) {
    auto const then = std::ranges::find(before, now.name, &KernelNeeds::name);
    if (then == before.end()) continue;
    std::int64_t const registers = now.registers - then->registers;
    if (std::abs(registers) >= least_registers ||
        (registers != 0 && now.occupancy != then->occupancy)) {
      has_more_registers |= registers > 0;
      changes.push_back(
          fmt::format("{} went from {} to {} registers", now.name, then->registers, now.registers));
    }
    std::int64_t const bytes = now.local_bytes - then->local_bytes;
    if (std::abs(bytes) >= least_local_bytes || (now.local_bytes > 0) != (then->local_bytes > 0)) {
      has_more_spills |= bytes > 0;
      changes.push_back(fmt::format("{} went from {} to {} bytes of spills and stack", now.name,
                                    then->local_bytes, now.local_bytes));
    }
  }
  if (changes.empty()) return {"unchanged"};
  char const* const word = has_more_spills      ? "more-spills"
                           : has_more_registers ? "more-registers"
                                                : "leaner";
  return {word, false, joined(changes, ", ")};
}

}  // namespace bench
