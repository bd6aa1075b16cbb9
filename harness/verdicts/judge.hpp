#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "verdicts/memory.hpp"
#include "verdicts/physics_line.hpp"
#include "verdicts/time_line.hpp"

namespace bench {

/// All that is known of one case, from its own results.
struct Line {
  /// Its verdicts after the last night that had it. A bad one is handed on from night to night
  /// until a measurement clears it.
  CaseVerdict latest;
  Night const* night = nullptr;       ///< The last that had it, or should have had.
  std::vector<Sighting> finished;     ///< The oldest first.
  std::vector<Night const*> planned;  ///< A night of each suite that has had it.
  Inputs inputs;
  PhysicsLine physics;
  TimeLine time;
  MemoryLine memory;
  std::optional<RunName> last_ok;
  int nights_without = 0;  ///< Scheduled runs since `night`, which have left it out.
  bool is_retired = false;
  bool is_accepted = false;  ///< Its next result is its baseline.

  Conditions conditions(Sighting seen) const {
    return {inputs.of(*seen.row), *seen.row, seen.header()};
  }

  /// What an aspect is called that has no baseline.
  Verdict first_sight(Sighting tonight) const;
};

/// Judges a system's nights in their order. The nights must outlive this.
class Judge {
 public:
  /// Call it before anything else is asked of a night.
  void meet(Night const& night);

  /// All but physics, which needs the cases' own files. The verdicts on the night's rows come
  /// first.
  std::vector<CaseVerdict> assess(Night const& night) const;

  /// Takes a night into the baselines, given its verdicts.
  void remember(Night const& night, std::vector<CaseVerdict> const& verdicts);

  /// Call it after the acceptance's run. If that `is_lost`, the next results take its place.
  void accept(Acceptance const& acceptance, bool is_lost);

  /// Keeps the baselines, but lets no verdict stand.
  void forget_verdicts();

  std::map<std::string, Line> const& lines() const { return lines_; }
  Line const& line(Case const& key) const { return lines_.at(key.name()); }
  Line& line(Case const& key) { return lines_.at(key.name()); }

  /// The executables that a later night may be set against, by their SHA-256.
  std::set<std::string> wanted_programs() const;

 private:
  void add_absent(Night const& night, std::vector<CaseVerdict>& verdicts) const;

  std::map<std::string, Line> lines_;  ///< By the case's name.
  Words programs_before_acceptance_;   ///< For the case that it is withdrawn.
};

}  // namespace bench
