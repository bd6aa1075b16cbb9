#include "verdicts/memory.hpp"

#include <fmt/format.h>

#include "verdicts/timing.hpp"

namespace bench {
namespace {

/// A change counts if it is past both. Allocators and drivers move a small peak by more than a
/// tenth.
constexpr double least_ratio = 1.1;
constexpr double least_bytes = 16 * mebibyte;

using Peak = std::optional<std::int64_t> CaseSummary::*;

std::vector<double> peaks_in(std::vector<CaseSummary const*> const& rows, Peak peak) {
  std::vector<double> peaks;
  for (CaseSummary const* each : rows) {
    if (each->*peak > 0) peaks.push_back(*(each->*peak));
  }
  return peaks;
}

/// 0 if there is none.
double usual_peak(std::vector<CaseSummary const*> const& rows, Peak peak) {
  std::vector<double> const peaks = peaks_in(rows, peak);
  return peaks.empty() ? 0 : median(peaks);
}

Verdict compare_peak(std::vector<CaseSummary const*> const& earlier, CaseSummary const& row,
                     Peak peak, std::string_view where) {
  std::vector<double> const peaks = peaks_in(earlier, peak);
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

Verdict MemoryLine::judge(Sighting tonight, Conditions const& conditions, Verdict const& before,
                          std::string const& otherwise) const {
  CaseSummary const& row = *tonight.row;
  if (!row.host_peak_bytes && !row.device_peak_bytes) return before.unmeasured();
  Grounds grounds;
  grounds.conditions = conditions.text();
  std::vector<CaseSummary const*> earlier;
  CaseSummary stand_in;
  CaseResult const* const reference = tonight.memory_reference();
  if (auto const series = good_.find(grounds.conditions); series != good_.end()) {
    earlier.assign(series->second.begin(), series->second.end());
  } else if (reference && !(before.bad && before.grounds->convicts(reference->program_sha256))) {
    earlier = {&(stand_in = summarise(*reference))};
  } else if (before.bad && before.grounds->conditions == grounds.conditions) {
    stand_in.host_peak_bytes = std::llround(before.grounds->good.value);
    stand_in.device_peak_bytes = std::llround(before.grounds->good_device);
    earlier = {&stand_in};
  } else {
    return before.bad ? before.carried(
                            "the conditions have changed, and the old executable has "
                            "not run under them")
                      : Verdict{otherwise};
  }
  Verdict verdict = compare_memory(earlier, row);
  if (!verdict.ratio) return before.unmeasured();
  if (last_) verdict.baseline = last_->header();
  if (!verdict.bad) return verdict;
  include(grounds.good_programs, good_program());
  grounds.good.value = usual_peak(earlier, &CaseSummary::host_peak_bytes);
  grounds.good_device = usual_peak(earlier, &CaseSummary::device_peak_bytes);
  verdict.found(std::move(grounds), before, tonight.header(), tonight.program());
  return verdict;
}

void MemoryLine::remember(Sighting tonight, Conditions const& conditions, Verdict const& verdict) {
  if (verdict.bad) return;
  last_ = tonight;
  auto& rows = good_[conditions.text()];
  rows.push_back(tonight.row);
  if (rows.size() > max_history) rows.pop_front();
}

}  // namespace bench
