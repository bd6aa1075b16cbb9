#include <algorithm>

#include "cli/commands.hpp"
#include "runner/turn.hpp"
#include "support/dates.hpp"
#include "support/error.hpp"
#include "support/table.hpp"
#include "support/words.hpp"
#include "tasks/plots.hpp"
#include "tasks/scale.hpp"
#include "tasks/workbench.hpp"

namespace bench {
namespace {

void print_scaling(Scaling const& scaling) {
  Table table(figure_columns({"scaling", "over"},
                             {"count", "primaries", "primaries/s", "efficiency", "set-up",
                              "transport", "reduction"},
                             {"digest"}),
              3);
  auto const seconds = [](std::optional<double> time) {
    return time ? fmt::format("{:.3f} s", *time) : "-";
  };
  std::string remarks;
  for (ScalingSeries const& series : scaling.series) {
    bool const is_apart = series.over == Workers::processes;
    for (ScalingPoint const& point : series.points) {
      if (point.repeats.empty()) continue;
      table.add_row(
          {series.kind(), series.over_name(), std::to_string(point.workers),
           std::to_string(point.primaries), format_figure(point.rate().mean),
           is_apart ? "-" : fmt::format("{:.1f}%", 100 * point.efficiency(series.points.front())),
           seconds(point.mean(&ScalingSample::setup_seconds)), seconds(point.transport_seconds()),
           seconds(point.mean(&ScalingSample::reduction_seconds)),
           one_line(point.digest.value_or("-"))});
    }
    if (auto const ratio = scaling.threads_over_processes(); is_apart && ratio) {
      remarks += fmt::format(
          "{0} threads reach {1:.1f}%{2} of the throughput of {0} one-thread processes.\n",
          series.points.back().workers, 100 * ratio->mean,
          ratio->sem ? fmt::format(" +- {:.1f}%", 100 * *ratio->sem) : "");
    }
    if (series.status == Status::ok) continue;
    remarks += fmt::format("{} scaling over {}: {}: {}\n", series.kind(), series.over_name(),
                           name_of(series.status), one_line(series.message.value_or("")));
  }
  fmt::print("{}\n{}", table.text(), remarks);
}

}  // namespace

int scale_command(ScaleOptions const& options) {
  Workbench bench(options);
  Case const key = bench.one_case(options.catalog.selection, "scale");
  ScaleSettings const settings{{options.repeats, options.seconds},
                               Seconds(options.timeout),
                               split_command(options.mpirun, "--mpirun")};
  Hardware node = bench.system().hardware;
  node.cores = std::min(node.cores, bench.detected().cores);
  auto const plan = plan_series(options, key.mode, node);
  if (Launch launch = bench.launch(options); launch.is_needed()) {
    launch.nodes = options.nodes;
    return launch.run(options.work);
  }

  Job const job = bench.job_to_study(key);
  Path const file = study_file(bench.system_folder(options.results), "scaling", key);
  make_writable_folder(file.parent_path());
  catch_interrupts();
  Descriptor const turn = wait_for_turn();
  bench.note_system();
  Scaling scaling{key,
                  bench.system().name,
                  describe(bench.detected()),
                  format_date(std::time(nullptr)),
                  job.geometry.input_sha256,
                  job.engine->record().build,
                  plan};
  auto const save = [&] { write_atomically(file, scaling_file_text(scaling)); };
  try {
    measure_scaling(job, settings, scaling, save);
  } catch (Interrupted const&) {
    note("interrupted; the finished repeats are stored");
    return exit_failure;
  }
  save();
  std::string const text = scaling_file_text(scaling);
  options.json ? fmt::print("{}", text) : print_scaling(scaling);
  if (!options.plots.empty()) plot("--scaling", text, options.plots, "the figure");
  fmt::print(options.json ? stderr : stdout, "{}\n", file.string());

  // Ranks that nobody asked for may be unsupported.
  auto const is_ok = [](ScalingSeries const& series) { return series.status == Status::ok; };
  bool const needs_ranks = !options.ranks.empty() || contains(options.over, "ranks");
  bool const has_enough = needs_ranks ? std::ranges::all_of(scaling.series, is_ok)
                                      : std::ranges::any_of(scaling.series, is_ok);
  return scaling.finished && has_enough ? exit_success : exit_failure;
}

}  // namespace bench
