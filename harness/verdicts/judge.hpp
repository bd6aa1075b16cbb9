#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "verdicts/conditions.hpp"
#include "verdicts/timing.hpp"

namespace bench {

/// A case on one night.
struct Sighting {
  Night const* night;
  CaseSummary const* row;
};

/// Judges a system's nights in their order. A night on which a case was bad does not enter its
/// baseline, so the case stays bad until it is mended or accepted. The nights must outlive this.
class Judge {
 public:
  /// All but physics, which needs the cases' own files.
  std::vector<CaseVerdict> assess(Night const& night) const;

  /// Takes a night into the baselines, given what `assess` said of it.
  void remember(Night const& night, std::vector<CaseVerdict> const& verdicts);

  /// The next night is this case's new baseline.
  void accept(std::string const& name);

  /// The good nights that a row's time is set against, the oldest first.
  std::vector<Sighting> time_baseline(CaseSummary const& row, Night const& night) const;

  /// The nights of all such baselines.
  std::set<Night const*> baseline_nights() const;

  /// The nights on which the case finished since its baseline began, the oldest first.
  std::vector<Sighting> const& finished(Case const& key) const;

  /// What a case is called that has no baseline.
  Verdict first_sight(Case const& key) const;

 private:
  /// The last good nights of one aspect, and the first bad one after them.
  struct Baseline {
    std::deque<Sighting> good;
    Night const* bad_since = nullptr;

    void add(Sighting sighting, bool bad);
    void date(Verdict& verdict, Night const& night) const;
  };

  /// A case under one set of conditions.
  struct Series {
    Conditions conditions;
    Baseline time{};
    Baseline memory{};
    std::vector<Sighting> faster{};  ///< The last nights, while they stand out from `time`.
  };

  struct Record {
    Baseline completion;
    std::vector<Sighting> finished;
    std::deque<Series> series;
  };

  Series const* series_of(CaseSummary const& row, Night const& night) const;
  Verdict completion_of(Case const& key, Verdict verdict, Night const& night) const;
  void add_absent(Night const& night, std::vector<CaseVerdict>& verdicts) const;

  std::map<std::string, Record> records_;  ///< By the case's name.
  std::set<std::string> accepted_;
};

}  // namespace bench
