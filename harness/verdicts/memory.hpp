#pragma once

#include <deque>
#include <vector>

#include "results/history.hpp"
#include "verdicts/conditions.hpp"

namespace bench {

/// Sets the peaks on the host and on the device against their medians in earlier rows, and gives
/// the worse verdict. The interval is from the largest and the smallest of those.
Verdict compare_memory(std::vector<CaseSummary const*> const& earlier, CaseSummary const& row);

/// One case's memory through a history. `before` is the verdict of the night before.
class MemoryLine {
 public:
  /// With nothing to set tonight against, the verdict's word is `otherwise`.
  Verdict judge(Sighting tonight, Conditions const& conditions, Verdict const& before,
                std::string const& otherwise) const;

  bool has_baseline(Conditions const& conditions) const {
    return good_.contains(conditions.text());
  }

  /// That of the last good night.
  std::optional<std::string> good_program() const {
    return last_ ? last_->program() : std::nullopt;
  }

  void remember(Sighting tonight, Conditions const& conditions, Verdict const& verdict);

 private:
  std::map<std::string, std::deque<CaseSummary const*>> good_;  ///< By the conditions' text.
  std::optional<Sighting> last_;
};

}  // namespace bench
