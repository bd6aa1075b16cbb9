#pragma once

#include <map>
#include <string>

#include "verdicts/verdict.hpp"

namespace bench {

/// What must be the same for two measurements of a case's time or memory to compare.
struct Conditions {
  /// `input` is the hash under which the row's input is known: see `Inputs`.
  Conditions(std::string known_input, CaseSummary const& row, RunHeader const& header);

  /// Equal only for equal conditions.
  std::string text() const;

  /// Names the difference from `earlier`, which there must be.
  Verdict difference_from(Conditions const& earlier) const;

  bool operator==(Conditions const&) const = default;

  std::string input;
  double seconds_per_repeat;
  std::string hardware;
  std::int64_t threads;
  std::int64_t instances;
  Settings settings;
};

/// Knows which of the hashes in a case's history are of one input.
class Inputs {
 public:
  /// The first hash of the row's input.
  std::string of(CaseSummary const& row) const;

  /// Takes each measured row in its order. With `by_digest`, an edit that has left the digest as
  /// it was on an earlier night counts as none.
  void meet(CaseSummary const& row, bool by_digest);

 private:
  std::map<std::string, std::string> first_;      ///< By any hash.
  std::map<std::string, std::string> by_digest_;  ///< The last input to give it.
  std::optional<std::string> last_;
};

inline Verdict input_changed() {
  return {"input-changed", false, "the problem's input or its geometry is another"};
}

}  // namespace bench
