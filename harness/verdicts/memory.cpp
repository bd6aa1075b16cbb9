#include "verdicts/memory.hpp"

#include <fmt/format.h>

namespace bench {
namespace {

/// A change counts if it is past both. Allocators and drivers move a small peak by more than a
/// tenth.
constexpr double least_ratio = 1.1;
constexpr double least_bytes = 16 * mebibyte;

using Peak = std::optional<std::int64_t> CaseSummary::*;

Verdict compare_peak(std::vector<CaseSummary const*> const& earlier, CaseSummary const& row,
                     Peak peak, std::string_view where) {
  std::vector<double> peaks;
  for (CaseSummary const* each : earlier) {
    if (each->*peak > 0) peaks.push_back(*(each->*peak));
  }
  if (peaks.empty() || !(row.*peak > 0)) return {};
  double const now = *(row.*peak);
  double const usual = median(peaks);
  auto const [least, most] = std::ranges::minmax(peaks);
  Ratio const ratio{now / usual, now / most, now / least};
  if (std::abs(now - usual) <= least_bytes || std::max(now / usual, usual / now) <= least_ratio) {
    return {"unchanged", false, std::nullopt, ratio};
  }
  return {now > usual ? "larger" : "smaller", now > usual,
          fmt::format("the peak on the {} went from {:.0f} MB to {:.0f} MB", where, usual / 1e6,
                      now / 1e6),
          ratio};
}

}  // namespace

Verdict compare_memory(std::vector<CaseSummary const*> const& earlier, CaseSummary const& row) {
  return std::ranges::max(
      std::array{compare_peak(earlier, row, &CaseSummary::host_peak_bytes, "host"),
                 compare_peak(earlier, row, &CaseSummary::device_peak_bytes, "device")},
      {}, [](Verdict const& verdict) {
        return std::tuple(verdict.bad, !verdict.is_quiet(),
                          verdict.ratio ? verdict.ratio->value : 0);
      });
}

}  // namespace bench
