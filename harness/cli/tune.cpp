#include <algorithm>
#include <cmath>

#include "cli/commands.hpp"
#include "runner/turn.hpp"
#include "support/error.hpp"
#include "support/table.hpp"
#include "tasks/plots.hpp"
#include "tasks/tune.hpp"

namespace bench {
namespace {

void print_accuracy(Accuracy const& accuracy) {
  Table table(
      figure_columns({"precision", "range cut"}, {"primaries/s", "error", "at most"}, {"in", ""}),
      2);
  auto const percent = [](std::optional<double> share) {
    return share ? fmt::format("{:.2f}%", 100 * *share) : "-";
  };
  for (std::size_t i = 0; i < accuracy.points.size(); ++i) {
    auto const& [trial, material, error, bound, is_within] = accuracy.points[i];
    table.add_row({trial.key.precision.value_or(""),
                   trial.key.range_cut ? fmt::format("{:g} cm", *trial.key.range_cut) : "its own",
                   trial.is_ok() ? format_figure(trial.rate()) : name_of(trial.status),
                   percent(error), percent(bound), one_line(material.value_or("-")),
                   i == accuracy.fastest ? "fastest within " + percent(accuracy.max_error)
                   : is_within           ? "within"
                                         : ""});
  }
  fmt::print("\n{}A range cut or a precision changes the physics, and is never applied.\n",
             table.text());
}

void print_stages(Tuning const& tuning) {
  Table table(figure_columns({""}, {"primaries/s", "memory"}, {"settings"}));
  // A setting is shown at the largest size that it was tried with.
  auto const add = [&](std::string const& name, Settings const& settings) {
    TuningTrial const* last = nullptr;
    for (TuningTrial const& trial : tuning.trials) {
      if (trial.key.settings != settings || trial.key.pair || trial.key.precision) continue;
      if (last == nullptr || trial.key.primaries > last->key.primaries) last = &trial;
    }
    if (last == nullptr) return;
    auto const bytes = std::max(last->host_peak_bytes, last->device_peak_bytes);
    table.add_row({name, last->is_ok() ? format_figure(last->rate()) : name_of(last->status),
                   bytes ? fmt::format("{:.2f} GB", *bytes / 1e9) : "-", settings.text()});
  };
  if (!tuning.start.empty()) add("start", tuning.start);
  add("defaults", {});
  if (tuning.search) add("search", tuning.search->settings);
  if (tuning.sweep) add("sweep", tuning.sweep->settings);
  fmt::print("{}\n", table.text());
}

void print_tuning(Tuning const& tuning) {
  print_stages(tuning);
  auto const& search = tuning.search;
  if (search) fmt::print("The search took {}.\n", format_duration(search->seconds));
  if (auto const& sweep = tuning.sweep; sweep && sweep->primaries_per_s) {
    fmt::print("It reached {:.1f}% of the best of the {} sweep.\n",
               100 * *search->primaries_per_s / *sweep->primaries_per_s,
               sweep->finished ? "full" : "unfinished");
  }
  if (tuning.confirmation) {
    auto const& [settings, pairs, speedup, margin, is_faster] = *tuning.confirmation;
    fmt::print(
        "In {} pairs, {} is {:.3f} times as fast as the defaults (95%: {:.3f} to {:.3f}): "
        "{}.\n",
        pairs, settings.text(), speedup, speedup * std::exp(-margin), speedup * std::exp(margin),
        is_faster ? "confirmed" : "not a sure gain");
  }
  fmt::print("`showerbench run` uses {} for {}.\n", tuning.settings.text(),
             one_line(tuning.conditions.key.name()));
  if (tuning.accuracy) print_accuracy(*tuning.accuracy);
}

/// Tells standard error what is wrong, if anything.
bool is_sound(Tuning const& tuning) {
  for (TuningTrial const& trial : tuning.trials) {
    if (trial.status != Status::failed || !trial.digest) continue;
    note("a fault of the engine: with {}, {}", trial.key.settings.text(),
         trial.message.value_or(""));
    return false;
  }
  if (!tuning.finished) note("the time budget is spent; --resume goes on from here");
  if (std::ranges::any_of(tuning.trials, &TuningTrial::is_ok)) return true;
  note("no setting ran to its end");
  return false;
}

}  // namespace

int tune_command(TuneOptions const& options) {
  Workbench bench(options);
  Case const key = bench.one_case(options.catalog.selection, "tune");
  KnobValues const values = parse_settings(options.values, "--values");
  require_knobs(key.mode, values, "--values");
  start_of(options, key);
  if (Launch const launch = bench.launch(options); launch.is_needed())
    return launch.run(options.work);

  Job const job = bench.job_to_study(key);
  Path const file = study_file(bench.system_folder(options.results), "tuning", key);
  make_writable_folder(file.parent_path());
  catch_interrupts();
  Descriptor const turn = wait_for_turn();
  Tuning tuning = begin_tuning(options, bench, job, file);
  bench.note_system();

  TrialBook book(job, tuning, file, Seconds(options.timeout));
  try {
    perform_tuning(options, book, values);
  } catch (Interrupted const&) {
    note("interrupted; the finished trials are stored, and --resume goes on from there");
    return exit_failure;
  } catch (Failure const& failure) {
    note("{} cannot be tuned: with the defaults: {}", key.name(), failure.message);
    return exit_failure;
  }
  book.save();
  std::string const text = tuning_file_text(tuning);
  options.json ? fmt::print("{}", text) : print_tuning(tuning);
  bool const is_good = is_sound(tuning);
  if (!options.plots.empty()) plot("--tuning", text, options.plots, "the figure");
  fmt::print(options.json ? stderr : stdout, "{}\n", file.string());
  return is_good ? exit_success : exit_failure;
}

}  // namespace bench
