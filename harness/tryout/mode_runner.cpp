#include "tryout/mode_runner.hpp"

#include <cmath>
#include <csignal>
#include <span>

#include "support/countdown.hpp"
#include "support/error.hpp"
#include "support/words.hpp"
#include "tryout/inspection.hpp"

namespace bench {
namespace {

/// Seconds of transport that a mode gets, however late it is.
constexpr double least_transport = 0.3;
constexpr double digest_transport = 0.1;

/// Geant4's sample sets the error, so it gets this many times the time of another mode.
constexpr double geant4_weight = 6;

/// A signal that comes during a longer set-up than this wastes too much. It then waits for the
/// first line of progress, which comes after 3 s of transport.
constexpr double long_setup = 1.5;
constexpr char progress_words[] = " primaries started";

/// A run that has not begun to transport after this many tries, each longer, has hung.
constexpr int most_tries = 10;

double seconds_until(Clock::time_point time) { return Seconds(time - Clock::now()).count(); }

/// Whether the signal came before its first primary.
bool was_too_early(ProcessResult const& process) {
  if (!process.was_told_to_stop) return false;
  if (process.ending == Ending::signalled) return process.code == SIGTERM;
  return process.ending == Ending::exited && process.code == 1 && process.output.empty() &&
         process.log.find("interrupted") != std::string::npos;
}

}  // namespace

ModeRunner::ModeRunner(Engine const& engine, UserInput const& input, int threads, bool has_gpu)
    : engine_(engine), input_(input), threads_(threads) {
  Problem const problem = own_problem("try", "");
  for (std::string_view const name : mode_names) {
    std::string const mode(name);
    Job const job{{problem.name, mode}, &engine, problem, {}, {}};
    programs_[mode] = engine.program_for(job);
    auto reason = engine.limitation(job);
    if (needs_gpu(mode) && !has_gpu) reason = "this machine has no GPU";
    rows_.insert(mode == geant4_mode ? rows_.begin() : rows_.end(),
                 {mode, reason ? Outcome::not_available : Outcome::ok, reason});
  }
}

ModeRun& ModeRunner::row_of(std::string_view mode) {
  return *std::ranges::find(rows_, mode, &ModeRun::mode);
}

/// One that was stopped too early is partial, and has no primaries.
ModeRun ModeRunner::start(std::string const& mode, Command command) const {
  command.timeout += std::max(Seconds(deadline_ - Clock::now()), Seconds(0));
  ProcessResult const process = run_process(engine_.completed(command, programs_.at(mode)));
  ModeRun run{.mode = mode, .is_partial = true, .setup_seconds = process.wall.count()};
  if (was_too_early(process)) return run;
  if (has_refused(process)) {
    return {mode, Outcome::unsupported,
            replaced(refusal_of(process), "standard input", input_.file().string())};
  }
  bool const may_be_partial = process.was_told_to_stop && process.ending == Ending::exited &&
                              process.code == 1 && !process.output.empty();
  if (!process.succeeded() && !may_be_partial) return {mode, Outcome::failed, process.describe()};
  try {
    JsonNode const& result = run.result.emplace(parse_result(process.output));
    run.is_partial = result.find("partial") && result["partial"].flag();
    if (!process.succeeded() && !run.is_partial) return {mode, Outcome::failed, process.describe()};
    run.events = result["events"].integer(0);
    run.primaries = result["primaries"].integer(0);
    if (run.primaries == 0) return run;
    run.transport_seconds = result["time"]["transport"].positive_number();
    run.setup_seconds = std::max(run.setup_seconds - run.transport_seconds, 0.0);
    return run;
  } catch (InputError const& error) {
    return {mode, Outcome::failed, error.what()};
  }
}

/// The engine ends with a result at a signal, so no run is needed to find the size. `setup` is a
/// guess. If that leaves next to no transport, it runs again with a better one.
ModeRun ModeRunner::run_for(std::string const& mode, Amount const& amount, double setup,
                            double transport, bool with_outputs) const {
  for (int attempt = 0; attempt < most_tries; ++attempt) {
    Command command = with_outputs ? input_.with_outputs(mode, threads_, amount)
                                   : input_.for_sums(mode, threads_, amount);
    command.stop_after = Seconds(setup + transport);
    if (setup > long_setup) {
      command.stop_cue = progress_words;
      command.stop_after = std::min(command.stop_after, Seconds(deadline_ - Clock::now()));
    }
    ModeRun run = start(mode, command);
    if (!run.is_ok() || !run.is_partial || run.transport_seconds > least_transport / 3) return run;
    setup = (run.result ? 1.2 : 2) * std::max(run.setup_seconds, setup) + least_transport;
    transport = std::max(transport / 2, least_transport);
  }
  return {mode, Outcome::failed, "it never began to transport"};
}

ModeRun ModeRunner::run_one_event(std::string const& mode) const {
  ModeRun run = start(mode, input_.with_outputs(mode, threads_, {1}));
  if (run.outcome != Outcome::unsupported || !input_.has_event_file()) return run;
  // A file's first event may have nothing to simulate.
  return run_for(mode, {}, 0, least_transport, true);
}

/// The timed runs leave keys out, so one event has them all.
void ModeRunner::check_input() {
  ModeRun& cpu = row_of(cpu_mode);
  if (!cpu.is_ok()) return;
  ModeRun const first = run_one_event(cpu.mode);
  engine_setup_ = first.setup_seconds;
  if (first.outcome == Outcome::failed) cpu = first;
  if (first.outcome != Outcome::unsupported) return;
  if (!row_of(geant4_mode).is_ok()) throw InputError("{}", *first.message);
  ModeRun const other = run_one_event(std::string(geant4_mode));
  geant4_setup_ = other.setup_seconds;
  if (other.outcome == Outcome::unsupported) {
    throw InputError("{}", *(input_.is_hadronic() ? other : first).message);
  }
  for (ModeRun& row : rows_) {
    if (row.is_ok() && !needs_geant4(row.mode)) row = {row.mode, first.outcome, first.message};
  }
}

void ModeRunner::measure(ModeRun& row, double setup, double transport) {
  note("running {} ({})", row.mode, format_time_left(Seconds(deadline_ - Clock::now()).count()));
  auto const end =
      Clock::now() + std::chrono::duration_cast<Clock::duration>(Seconds(setup + transport));
  std::string const mode = row.mode;
  Amount amount{file_events_};
  // A thread waits for its event, so small ones would leave the GPU nearly empty.
  if (is_offload(mode) && needs_gpu(mode)) amount.per_event = input_.per_event();
  row = run_for(mode, amount, setup, transport);
  if (!input_.has_event_file() || !row.is_ok()) return;
  if (!file_events_) file_events_ = row.events;
  // Whole passes keep the events the same in every mode. A short run underrates the speed, so the
  // size is raised in steps.
  for (int step = 0; step < 3 && row.is_ok() && !row.is_partial && row.primaries > 0; ++step) {
    double const left =
        std::max(seconds_until(end) - row.setup_seconds, step == 0 ? least_transport : 0);
    double const factor = 0.9 * left / row.transport_seconds;
    if (factor < 2) break;
    amount.passes = std::llround(std::min(std::floor(factor * amount.passes), 1e9));
    row = start(mode, input_.for_sums(mode, threads_, amount));
  }
}

/// Those of the family that are to be compared. In single precision no two modes promise a digest.
std::vector<ModeRun*> ModeRunner::digest_peers(std::string_view family) {
  std::vector<ModeRun*> peers;
  for (ModeRun& row : rows_) {
    if (row.is_ok() && digest_family(row.mode) == family) peers.push_back(&row);
  }
  if (peers.size() < 2 || input_.is_single()) peers.clear();
  return peers;
}

void ModeRunner::take_digests(std::string_view family) {
  auto const peers = digest_peers(family);
  if (peers.empty() || peers.front()->primaries == 0) return;
  ModeRun const& first = *peers.front();
  double const fitting = digest_transport * first.events / first.transport_seconds;
  Amount const amount{std::clamp<std::int64_t>(std::llround(fitting), 1,
                                               std::min(file_events_.value_or(1000), 1000L))};
  for (ModeRun* const row : peers) {
    ModeRun const run = start(row->mode, input_.for_sums(row->mode, threads_, amount));
    if (run.is_ok()) row->digest = run.result->optional_text("digest");
    if (run.outcome == Outcome::failed) *row = run;
  }
}

std::vector<ModeRun> ModeRunner::run(Clock::time_point deadline) {
  deadline_ = deadline;
  check_input();
  auto const weight = [](ModeRun const& row) {
    return row.mode == geant4_mode ? geant4_weight : 1;
  };
  auto const expected_setup = [&](ModeRun const& row) {
    double const in_geant4 = geant4_setup_.value_or(0.3 + 5 * engine_setup_);
    double const own = row.mode == geant4_mode ? 0 : engine_setup_;
    return own + (needs_geant4(row.mode) ? in_geant4 : 0) + (needs_gpu(row.mode) ? 0.5 : 0);
  };
  // The answer does not need the offload modes, which take Geant4's set-up again.
  auto const is_too_dear = [&](ModeRun const& row, double time) {
    return is_offload(row.mode) && row_of(cpu_mode).is_ok() &&
           expected_setup(row) > std::max(time, 2 * long_setup);
  };
  for (auto row = rows_.begin(); row != rows_.end(); ++row) {
    double const all_left = seconds_until(deadline);
    if (row->is_ok() && is_too_dear(*row, all_left))
      *row = {row->mode, Outcome::skipped,
              "its set-up would take longer than the time that was left"};
    if (!row->is_ok()) continue;
    double left = all_left;
    double weights = 0;
    for (ModeRun const& later : std::span(row, rows_.end())) {
      if (!later.is_ok() || (&later != &*row && is_too_dear(later, all_left / 3))) continue;
      left -= expected_setup(later);
      weights += weight(later);
    }
    for (char const* const family : {"cpu", "cpu+g4"}) {
      for (ModeRun const* const peer : digest_peers(family))
        left -= expected_setup(*peer) + digest_transport;
    }
    measure(*row, expected_setup(*row), std::max(left / weights * weight(*row), least_transport));
    if (row->mode == geant4_mode && row->is_ok()) geant4_setup_ = row->setup_seconds;
    // Such as a damaged event further into the file.
    if (row->mode == cpu_mode && row->outcome == Outcome::unsupported)
      throw InputError("{}", *row->message);
  }
  for (char const* const family : {"cpu", "cpu+g4"}) take_digests(family);
  auto const has_run = [](ModeRun const& row) { return row.outcome <= Outcome::failed; };
  if (std::ranges::none_of(rows_, has_run)) throw InputError("{}", *rows_.front().message);
  return rows_;
}

}  // namespace bench
