#include "app/confirm.hpp"

#include <set>

#include "app/check.hpp"
#include "results/run_folder.hpp"
#include "runner/pairs.hpp"
#include "runner/turn.hpp"
#include "support/error.hpp"
#include "verdicts/formats.hpp"
#include "verdicts/judgement.hpp"

namespace bench {
namespace {

/// Each timing of a pair does this share of a repeat's work. Short ones cancel more of the drift.
constexpr double pair_share = 1.0 / 3;

std::optional<std::string> sha256_in(RunHeader const& run, std::string const& engine) {
  auto const found = std::ranges::find(run.engines, engine, &EngineRecord::name);
  return found == run.engines.end() ? std::nullopt : found->sha256;
}

void confirm(Workbench& bench, Night const& night, CaseSummary const& row, Path const& old_program,
             Seconds timeout) {
  Job const job = bench.prepared_jobs({row.key}).front();
  if (job.engine->record().sha256 != sha256_in(night.header(), row.key.engine)) {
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
  Work const work{std::llround(std::ceil(pair_share * row.primaries.value_or(1))),
                  pair_share * night.header().effort.seconds};
  note("{} may be slower: timing {} pairs with the old executable", row.key.name(),
       confirming_pairs);
  Confirmation confirmation{row.key, old_engine->record().sha256, {}};
  try {
    time_in_pairs(old_job, job, work, timeout, confirming_pairs, confirmation.pairs);
    add_confirmation(night.folder, confirmation);
    note("{}: new over old is {}", row.key.name(),
         describe(Ratio::of_logarithm(paired_change(confirmation.pairs))));
  } catch (Failure const& failure) {
    note("{} stays unconfirmed: {}", row.key.name(), failure.message);
  }
}

}  // namespace

Path Shelf::keep(Path const& program) const {
  std::string const bytes = read_file(program, 4096 * mebibyte);
  Path const copy = std::filesystem::absolute(folder_) / sha256(bytes) / program.filename();
  make_writable_folder(copy.parent_path());
  write_atomically(copy, bytes);
  std::filesystem::permissions(copy, std::filesystem::status(program).permissions());
  return copy;
}

std::optional<Path> Shelf::find(RunHeader const& run, std::string const& engine) const {
  auto const hash = sha256_in(run, engine);
  if (!hash || !is_file_name(*hash)) return std::nullopt;
  std::error_code absent;
  for (Path const& file : std::filesystem::directory_iterator(folder_ / *hash, absent)) {
    if (file.extension() != ".draft") return file;
  }
  return std::nullopt;
}

void Shelf::prune(Path const& system_folder, std::string const& engine) const {
  History const history = load_history(system_folder);
  if (history.nights.empty()) return;
  Night const& newest = history.nights.back();
  Judge const judge = replay(history);
  std::set wanted = {sha256_in(newest.header(), engine)};
  for (Night const* night : judge.last_good_nights())
    wanted.insert(sha256_in(night->header(), engine));
  std::vector<Path> const kept(std::filesystem::directory_iterator(folder_), {});
  for (Path const& folder : kept) {
    if (!wanted.contains(folder.filename())) std::filesystem::remove_all(folder);
  }
}

void confirm_suspects(Workbench& bench, Path const& system_folder, Shelf const& shelf,
                      std::optional<Path> const& previous, Seconds timeout) {
  History const history = load_history(system_folder);
  if (history.nights.empty() || history.newest_is_damaged) return;
  Night const& night = history.nights.back();
  Judge const judge = replay(history);
  auto const verdicts = judge.assess(night);
  for (std::size_t i = 0; i < night.summary.cases.size(); ++i) {
    CaseSummary const& row = night.summary.cases[i];
    if (!verdicts[i].is_suspect || row.key.engine != bench.main_engine().name) continue;
    std::optional<Path> old_program;
    for (Sighting const good : judge.time_baseline(row, night)) {
      if (auto const kept = shelf.find(good.night->header(), row.key.engine)) old_program = kept;
    }
    if (previous) old_program = previous;
    if (old_program) {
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
  confirm_suspects(bench, system_folder, Shelf(options.work, bench.system()), previous,
                   Seconds(options.timeout));
  return publish({judge_newest(load_history(system_folder))},
                 {.junit = "", .markdown = "", .json = options.json});
}

}  // namespace bench
