#include "tasks/confirm.hpp"

#include "runner/measure.hpp"
#include "support/countdown.hpp"
#include "support/error.hpp"
#include "verdicts/formats.hpp"
#include "verdicts/replay.hpp"

namespace bench {
namespace {

/// One case of the newest run.
class Hearing {
 public:
  Hearing(Workbench& bench, Sighting tonight, Line const& line, Seconds timeout)
      : bench_(bench), tonight_(tonight), row_(*tonight.row), line_(line), timeout_(timeout) {}

  void time_pairs(Shelf const& shelf, std::optional<Path> const& previous) {
    Verdict const& before = line_.latest.time;
    Words const good = line_.time.good_programs(line_.conditions(tonight_), before);
    if (previous) require_older(*previous, good, before);
    auto const program = previous ? previous : shelf.find_first(good);
    if (!program || is_same_wrapper(*program))
      return note("{} may be slower, and no old executable is kept to confirm it", name());
    auto const old_engine = bench_.variant(*program, bench_.main_engine().folder);
    Job const own = job();
    note("{} may be slower: timing {} pairs with the old executable", name(), confirming_pairs);
    Confirmation confirmation{row_.key, old_engine->record().sha256, {}};
    try {
      time_in_pairs(with_engine(own, *old_engine), own, repeat(), timeout_, confirming_pairs,
                    confirmation.pairs);
      add_confirmation(tonight_.night->folder, confirmation);
      note("{}: new over old is {}", name(),
           describe(Ratio::of_logarithm(paired_change(confirmation.pairs))));
    } catch (Failure const& failure) {
      note("{} stays unconfirmed: {}", name(), failure.message);
    }
  }

  /// Where its physics or its memory has nothing to be set against.
  void run_references(Shelf const& shelf, std::optional<Path> const& previous) {
    if (line_.finished.empty()) return;
    auto const refer = [&](char const* aspect, Verdict const& before, auto const& last_good) {
      Words good = before.bad && before.grounds ? before.grounds->good_programs : Words();
      include(good, last_good);
      auto const program = previous ? previous : shelf.find_first(good);
      if (!program || is_same_wrapper(*program)) return;
      std::string const hash = sha256(read_program(*program));
      if (hash == tonight_.program() && !(before.bad && contains(good, hash))) return;
      if (!reference_ || reference_->program_sha256 != hash) run_reference(*program, hash);
      if (reference_->status == Status::ok)
        add_reference(tonight_.night->folder, aspect, *reference_);
    };
    if (row_.digest && !tonight_.reference() && !line_.physics.has_anchor(line_.inputs.of(row_)))
      refer("physics", line_.latest.physics, line_.physics.good_program());
    if (row_.host_peak_bytes && !tonight_.memory_reference() &&
        !line_.memory.has_baseline(line_.conditions(tonight_))) {
      refer("memory", line_.latest.memory, line_.memory.good_program());
    }
  }

 private:
  std::string name() const { return row_.key.name(); }
  Work repeat() const { return {row_.primaries.value_or(1), tonight_.header().effort.seconds}; }

  void run_reference(Path const& program, std::string const& hash) {
    Job const own = job();
    auto const old_engine = bench_.variant(program, bench_.main_engine().folder);
    note("{} has other conditions: running the old executable under them", name());
    reference_ = measure_once(with_engine(own, *old_engine), repeat(), timeout_);
    reference_->program_sha256 = hash;
    if (reference_->status != Status::ok)
      note("{}: the old executable cannot run it: {}", name(), reference_->message.value_or(""));
  }

  /// Pairs stand for good, and a slow executable timed against itself would clear any slowdown.
  void require_older(Path const& previous, Words const& good, Verdict const& before) const {
    std::string const hash = sha256(read_program(previous));
    bool const is_own = tonight_.program() == hash && !contains(good, hash);
    if (!is_own && !(before.bad && before.grounds->convicts(hash))) return;
    throw InputError("{}: that is the executable of {}; give an older one in --previous",
                     previous.string(),
                     is_own ? "run " + tonight_.header().run + " itself" : "a run that was slow");
  }

  /// A script that has not changed may start a program that has.
  bool is_same_wrapper(Path const& program) const {
    return !bench_.simulates_showers() && is_script(program) &&
           tonight_.program() == sha256(read_program(program));
  }

  Job job() {
    Job own = bench_.prepared_jobs({row_.key}).front();
    own.settings = row_.settings;
    RunHeader const& header = tonight_.header();
    if (own.engine->record().sha256 != tonight_.program()) {
      throw InputError("{}: run {} was made with another executable; give that one in --engine",
                       own.engine->entry().program.string(), header.run);
    }
    if (!own.geometry.has_hash(row_.input_sha256) ||
        describe(bench_.detected()) != describe(header.detected)) {
      throw InputError("{}: run {} had another input or other hardware", name(), header.run);
    }
    return own;
  }

  Workbench& bench_;
  Sighting tonight_;
  CaseSummary const& row_;
  Line const& line_;
  Seconds timeout_;
  std::optional<CaseResult> reference_;
};

}  // namespace

void confirm_newest(Workbench& bench, Path const& system_folder, Shelf const& shelf,
                    std::optional<Path> const& previous, Seconds timeout) {
  History const history = load_history(system_folder);
  if (history.nights.empty() || history.newest_is_damaged()) return;
  Night const& night = history.nights.back();
  Replay replay(history);
  replay.to_newest();
  auto const verdicts = replay.judge().assess(night);
  auto const is_own = [&](Case const& key) { return key.engine == bench.main_engine().name; };
  Countdown countdown(std::ranges::count_if(
      verdicts, [&](CaseVerdict const& each) { return each.is_suspect && is_own(each.key); }));
  for (std::size_t i = 0; i < night.summary.cases.size(); ++i) {
    CaseSummary const& row = night.summary.cases[i];
    if (!row.primaries_per_s || !is_own(row.key)) continue;
    Hearing hearing(bench, {&night, &row}, replay.judge().line(row.key), timeout);
    if (verdicts[i].is_suspect) hearing.time_pairs(shelf, previous);
    hearing.run_references(shelf, previous);
    if (verdicts[i].is_suspect) countdown.finish("done with the suspect " + row.key.name());
  }
  record_standing(night.folder);
}

}  // namespace bench
