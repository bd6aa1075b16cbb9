#include "app/confirm.hpp"

#include <set>

#include "app/check.hpp"
#include "engines/geant4_program.hpp"
#include "results/run_folder.hpp"
#include "runner/pairs.hpp"
#include "runner/turn.hpp"
#include "support/error.hpp"
#include "verdicts/formats.hpp"
#include "verdicts/judgement.hpp"

namespace bench {
namespace {

/// The fastest night's, so that small slowdowns cannot add up unseen.
std::optional<Path> best_kept(Shelf const& shelf, std::vector<Sighting> baseline) {
  std::ranges::sort(baseline, {}, [](Sighting seen) {
    return nightly_time(*seen.row, seen.night->header()).value;
  });
  for (Sighting const seen : baseline) {
    if (auto kept = shelf.find(seen.night->header(), seen.row->key.engine)) return kept;
  }
  return std::nullopt;
}

/// Pairs stand for good, and a new executable timed against itself would clear any slowdown.
void require_older(Path const& previous, Night const& night,
                   std::vector<Sighting> const& baseline) {
  std::string const& engine = baseline.back().row->key.engine;
  std::string const hash = sha256(read_program(previous));
  auto const ran_it = [&](Sighting seen) { return seen.night->header().sha256_of(engine) == hash; };
  if (night.header().sha256_of(engine) != hash || std::ranges::any_of(baseline, ran_it)) return;
  throw InputError("{}: that is the executable of run {} itself; give an older one in --previous",
                   previous.string(), night.header().run);
}

void confirm(Workbench& bench, Night const& night, CaseSummary const& row, Path const& old_program,
             Seconds timeout) {
  Job job = bench.prepared_jobs({row.key}).front();
  job.settings = row.settings;
  if (job.engine->record().sha256 != night.header().sha256_of(row.key.engine)) {
    throw InputError("{}: run {} was made with another executable; give that one in --engine",
                     job.engine->entry().program.string(), night.header().run);
  }
  if (job.geometry.input_sha256 != row.input_sha256 ||
      describe(bench.detected()) != describe(night.header().detected)) {
    throw InputError("{}: run {} had another input or other hardware", row.key.name(),
                     night.header().run);
  }
  auto const old_engine = bench.variant(old_program);
  Job old_job = job;
  old_job.engine = old_engine.get();
  Work const repeat{row.primaries.value_or(1), night.header().effort.seconds};
  note("{} may be slower: timing {} pairs with the old executable", row.key.name(),
       confirming_pairs);
  Confirmation confirmation{row.key, old_engine->record().sha256, {}};
  try {
    time_in_pairs(old_job, job, repeat, timeout, confirming_pairs, confirmation.pairs);
    add_confirmation(night.folder, confirmation);
    note("{}: new over old is {}", row.key.name(),
         describe(Ratio::of_logarithm(paired_change(confirmation.pairs))));
  } catch (Failure const& failure) {
    note("{} stays unconfirmed: {}", row.key.name(), failure.message);
  }
}

void write_copy(Path const& copy, std::string const& bytes, Path const& original) {
  write_atomically(copy, bytes);
  std::filesystem::permissions(copy, std::filesystem::status(original).permissions());
}

}  // namespace

Path Shelf::keep(Path const& program) const {
  std::string const bytes = read_program(program);
  Path const copy = std::filesystem::absolute(folder_) / sha256(bytes) / program.filename();
  make_writable_folder(copy.parent_path());
  if (Path const geant4 = geant4_program_beside(program); std::filesystem::exists(geant4)) {
    write_copy(geant4_program_beside(copy), read_program(geant4), geant4);
  }
  write_copy(copy, bytes, program);
  return copy;
}

std::optional<Path> Shelf::find(RunHeader const& run, std::string const& engine) const {
  auto const hash = run.sha256_of(engine);
  if (!hash || !is_file_name(*hash)) return std::nullopt;
  std::error_code absent;
  for (Path const& file : std::filesystem::directory_iterator(folder_ / *hash, absent)) {
    if (file.extension() != ".draft" && file.filename() != geant4_program_name) return file;
  }
  return std::nullopt;
}

void Shelf::prune(History const& history, Judge const& judge, std::string const& engine) const {
  if (history.nights.empty()) return;
  Night const& newest = history.nights.back();
  std::set wanted = {newest.header().sha256_of(engine)};
  for (Night const* night : judge.baseline_nights())
    wanted.insert(night->header().sha256_of(engine));
  std::vector<Path> const kept(std::filesystem::directory_iterator(folder_), {});
  for (Path const& folder : kept) {
    if (!wanted.contains(folder.filename())) std::filesystem::remove_all(folder);
  }
}

void confirm_suspects(Workbench& bench, History const& history, Judge const& judge,
                      Shelf const& shelf, std::optional<Path> const& previous, Seconds timeout) {
  if (history.nights.empty() || history.newest_is_damaged) return;
  Night const& night = history.nights.back();
  auto const verdicts = judge.assess(night);
  for (std::size_t i = 0; i < night.summary.cases.size(); ++i) {
    CaseSummary const& row = night.summary.cases[i];
    if (!verdicts[i].is_suspect || row.key.engine != bench.main_engine().name) continue;
    auto const baseline = judge.time_baseline(row, night);
    if (previous) require_older(*previous, night, baseline);
    if (auto const old_program = previous ? previous : best_kept(shelf, baseline)) {
      confirm(bench, night, row, *old_program, timeout);
    } else {
      note("{} may be slower, and no old executable is kept to confirm it", row.key.name());
    }
  }
}

int confirm_command(ConfirmOptions const& options) {
  Workbench bench(options.catalog, Seconds(options.timeout));
  Path const system_folder = Path(options.results) / bench.system().name;
  systems_in(system_folder);
  if (Launch const launch = bench.launch(options); launch.is_needed())
    return launch.run(options.work);
  catch_interrupts();
  Descriptor const turn = wait_for_turn();
  auto const previous =
      options.previous.empty() ? std::nullopt : std::optional<Path>(options.previous);
  Shelf const shelf(options.work, bench.system());
  if (auto const runs = runs_in(system_folder); options.catalog.engine.empty() && !runs.empty()) {
    RunHeader const newest = load_summary(runs.front() / summary_file_name).header;
    if (auto const kept = shelf.find(newest, bench.main_engine().name)) bench.use_program(*kept);
  }
  History const history = load_history(system_folder);
  confirm_suspects(bench, history, replay(history), shelf, previous, Seconds(options.timeout));
  return publish({judge_newest(load_history(system_folder))},
                 {.junit = "", .markdown = "", .json = options.json});
}

}  // namespace bench
