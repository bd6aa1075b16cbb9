#include "verdicts/replay.hpp"

#include "support/error.hpp"

namespace bench {
namespace {

/// So many of a case's last changes of digest are looked into, to date a fault.
constexpr int telling_changes = 16;

}  // namespace

Replay::Replay(History const& history, bool is_whole) : history_(history), is_whole_(is_whole) {
  find_telling_rows();
}

/// Physics is set against a fixed anchor, so a fault shows on any later night of the same input and
/// size. Years of files therefore need not be read.
void Replay::find_telling_rows() {
  struct Later {
    CaseSummary const* row = nullptr;
    int changes = 0;
  };
  std::map<std::string, Later> cases;
  for (auto night = history_.nights.rbegin(); night != history_.nights.rend(); ++night) {
    for (CaseSummary const& row : night->summary.cases) {
      if (!row.primaries_per_s) continue;
      auto& [later, changes] = cases[row.key.name()];
      if (!later) newest_rows_.insert(&row);
      if (!later || later->input_sha256 != row.input_sha256 || later->primaries != row.primaries)
        telling_rows_.insert(&row);
      if (later && (later->digest != row.digest || !row.digest) && ++changes <= telling_changes)
        telling_rows_.insert(later);
      later = &row;
    }
  }
}

void Replay::begin_night() {
  if (begun_ > next_) return;
  ++begun_;
  Night const& night = history_.nights[next_];
  std::string const previous = next_ == 0 ? "" : history_.nights[next_ - 1].header().run;
  judge_.meet(night);
  for (Acceptance const& each : history_.acceptances) {
    if (each.run > previous && each.run < night.header().run) judge_.accept(each, true);
  }
  evidence_ += 1 + std::ssize(night.confirmations) + night.references.size();
}

void Replay::to_newest() {
  while (next_ + 1 < history_.nights.size()) step();
  begin_night();
}

void Replay::to_end() {
  while (next_ < history_.nights.size()) step();
}

std::optional<Standing> Replay::stored_standing(Night const& night) try {
  auto stored = is_whole_ ? load_standing(night.folder) : std::nullopt;
  // One from before the run's last case or pairs is out of date.
  bool const holds =
      stored && stored->evidence >= evidence_ && stored->cases == std::ssize(night.summary.cases);
  return holds ? stored : std::nullopt;
} catch (InputError const& error) {
  warnings_.push_back(fmt::format("{}; passing over it", error.what()));
  return std::nullopt;
}

void Replay::judge_row(Sighting tonight, std::optional<Standing> const& stored,
                       CaseVerdict& verdicts) {
  CaseSummary const& row = *tonight.row;
  Line& line = judge_.line(row.key);
  CaseVerdict then{row.key};
  if (stored && stored->bad.contains(row.key.name())) then = stored->bad.at(row.key.name());
  // What it found good may have been so only by an acceptance that is now withdrawn.
  bool const can_acquit = stored && stored->acceptances <= std::ssize(history_.acceptances);
  bool const has_loss = stored && stored->evidence > evidence_;
  auto const overrules = [&](Verdict const& now, Verdict const& before) {
    return before.bad ? !now.bad : now.is_carried && can_acquit;
  };
  for (auto const member : {&CaseVerdict::time, &CaseVerdict::memory}) {
    if (has_loss && overrules(verdicts.*member, then.*member)) verdicts.*member = then.*member;
  }

  auto const digest_of = [&](std::string const& name) -> std::optional<std::string> {
    for (CaseSummary const& other : tonight.night->summary.cases) {
      if (other.key.name() == name) return other.digest;
    }
    auto const peer = judge_.lines().find(name);
    // With that case gone for good, there is nothing left to differ from.
    if (peer == judge_.lines().end() || peer->second.is_retired) return row.digest;
    return peer->second.finished.empty() ? std::nullopt : peer->second.finished.back().row->digest;
  };
  bool const seems_to_gain = verdicts.time.word == "faster" || verdicts.memory.word == "smaller";
  std::string first_word = line.is_accepted ? "accepted" : "new";
  if (!line.finished.empty() && line.inputs.of(*line.finished.back().row) != line.inputs.of(row))
    first_word = line.is_accepted ? first_word : "input-changed";
  PhysicsEvidence const evidence{
      .tonight = tonight,
      .input = line.inputs.of(row),
      .before = line.latest.physics,
      .first_word = first_word,
      .is_newest = newest_rows_.contains(&row),
      .may_be_presumed_good = !telling_rows_.contains(&row) && !then.physics.bad && !seems_to_gain,
      .was_found_good = can_acquit && !then.physics.bad,
      .digest_of = digest_of};
  if (row.primaries_per_s) verdicts.physics = line.physics.judge(evidence, warnings_);
  bool const is_blind = stored && row.primaries_per_s && line.physics.was_blind();
  if ((has_loss || is_blind) && overrules(verdicts.physics, then.physics) &&
      (then.physics.bad || row.primaries_per_s)) {
    verdicts.physics = then.physics;
    line.physics.overrule(evidence, then.physics);
  }
}

void Replay::note_spells(CaseVerdict const& verdicts, std::size_t night) {
  for (Aspect const& aspect : standing_aspects) {
    Verdict const& verdict = verdicts.*aspect.verdict;
    if (verdict.is_quiet()) continue;
    std::vector<Spell>& own = spells_[verdicts.key.name()];
    auto const last = std::ranges::find(own.rbegin(), own.rend(), aspect.name, &Spell::aspect);
    if (last != own.rend() && last->last + 1 == night && last->word == verdict.word &&
        last->bad == verdict.bad) {
      last->last = night;
    } else {
      own.push_back({night, night, aspect.name, verdict.word, verdict.bad});
    }
  }
}

void Replay::step() {
  begin_night();
  Night const& night = history_.nights[next_++];
  auto const& rows = night.summary.cases;
  std::vector<CaseVerdict> verdicts = judge_.assess(night);
  std::optional<Standing> const stored = stored_standing(night);
  standing_ = {evidence_, std::ssize(rows), std::ssize(history_.acceptances)};
  for (std::size_t i = 0; i < rows.size(); ++i) {
    CaseVerdict& each = verdicts[i];
    judge_row({&night, &rows[i]}, stored, each);
    if (each.physics.bad || each.time.bad || each.memory.bad)
      standing_.bad.emplace(each.key.name(), each);
  }
  for (CaseVerdict const& each : verdicts) note_spells(each, next_ - 1);
  // What was lost before stays so.
  if (stored) standing_.evidence = stored->evidence;
  judge_.remember(night, verdicts);
  for (Acceptance const& each : history_.acceptances) {
    if (each.run == night.header().run) judge_.accept(each, false);
  }
}

void record_standing(Path const& run_folder) {
  History history = load_history(run_folder.parent_path());
  std::erase_if(history.nights,
                [&](Night const& night) { return night.header().run > run_folder.filename(); });
  if (history.nights.empty() || history.nights.back().header().run != run_folder.filename()) return;
  Replay replay(history);
  replay.to_end();
  save_standing(run_folder, replay.standing());
}

}  // namespace bench
