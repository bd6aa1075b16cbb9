#pragma once

#include "verdicts/judge.hpp"
#include "verdicts/standing.hpp"

namespace bench {

/// Takes a judge through a history, which must outlive it.
class Replay {
 public:
  /// With `is_whole`, the nights are all of a system's, so that a loss among them can be told.
  explicit Replay(History const& history, bool is_whole = true);

  /// Judges the nights up to the newest, and meets that.
  void to_newest();

  /// Judges the rest.
  void to_end();

  /// Judges one night, and applies the acceptances of its run.
  void step();

  Judge& judge() { return judge_; }
  Judge const& judge() const { return judge_; }
  Words const& warnings() const { return warnings_; }

  Spells const& spells() const { return spells_; }

  /// Of the night that was judged last, before its acceptances.
  Standing const& standing() const { return standing_; }

 private:
  void begin_night();
  void find_telling_rows();
  void note_spells(CaseVerdict const& verdicts, std::size_t night);
  std::optional<Standing> stored_standing(Night const& night);
  void judge_row(Sighting tonight, std::optional<Standing> const& stored, CaseVerdict& verdicts);

  History const& history_;
  bool is_whole_;
  Judge judge_;
  std::size_t next_ = 0;
  std::size_t begun_ = 0;
  std::int64_t evidence_ = 0;
  std::set<CaseSummary const*> newest_rows_;
  std::set<CaseSummary const*> telling_rows_;  ///< The others' files are not worth reading.
  Standing standing_;
  Words warnings_;
  Spells spells_;
};

/// Stores the `Standing` of a run, in its folder.
void record_standing(Path const& run_folder);

}  // namespace bench
