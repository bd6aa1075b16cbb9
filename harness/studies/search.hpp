#pragma once

#include "studies/trial_book.hpp"

namespace bench {

using KnobValues = std::map<std::string, std::vector<double>>;

/// A setting, and the values to try.
struct Knob {
  std::string name;
  std::vector<std::optional<double>> values;  ///< None stands for the default.
};

/// Those that act in a mode, the weightiest first, for an instance with so many cores. Each has its
/// default among its values, unless `given` replaces them.
std::vector<Knob> knobs_of(std::string const& mode, int cores, KnobValues const& given,
                           Settings const& defaults);

/// Throws `InputError` if one of these settings, given to `option`, does nothing in the mode.
void require_knobs(std::string const& mode, KnobValues const& given, std::string_view option);

/// The pairs and the sweep of accuracy do this many times a trial's work, which is about that of a
/// repeat of `run`.
inline constexpr int long_trial_factor = 3;

/// Looks for the fastest settings. Each step leaves its outcome in the book's tuning, also when it
/// throws `OutOfTime`.
class Search {
 public:
  explicit Search(TrialBook& book) : book_(book) {}

  /// Sizes the work with the defaults. Throws the `Failure` if they fail, unless for want of
  /// memory.
  void measure_defaults();

  /// Moves one setting at a time to its best value, from the tuning's start, until none gains.
  void climb(std::vector<Knob> const& knobs);

  /// Tries every combination.
  void sweep(std::vector<Knob> const& knobs);

  /// Times the best against the defaults in pairs, and stores it if it is surely faster.
  void confirm(int pairs, bool is_search_finished);

  /// The wall time that the pairs are expected to take.
  Seconds cost_of_pairs(int pairs) const;

  /// It is not ok if no trial was.
  TuningTrial const& best() const { return best_; }

 private:
  TuningTrial settled(TrialKey key, Seconds patience);
  void climb_from(Settings const& start, std::vector<Knob> const& knobs);
  void take_lead(TuningTrial const& trial);

  /// After this long, a trial cannot be faster than `rival`.
  Seconds patience(TuningTrial const& rival) const;

  TrialBook& book_;
  TuningTrial defaults_{.key = {}, .stage = "", .status = Status::missing};
  TuningTrial best_ = defaults_;
};

}  // namespace bench
