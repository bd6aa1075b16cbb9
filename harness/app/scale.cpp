#include "studies/scale.hpp"

#include <algorithm>

#include "app/plots.hpp"
#include "app/workbench.hpp"
#include "runner/turn.hpp"
#include "support/dates.hpp"
#include "support/error.hpp"
#include "support/table.hpp"
#include "support/words.hpp"

namespace bench {
namespace {

/// Those given or else the powers of two below `most`, and `most`.
std::vector<ScalingPoint> points_of(std::vector<int> counts, int most) {
  if (counts.empty()) {
    for (int count = 1; count < most; count *= 2) counts.push_back(count);
    counts.push_back(std::max(most, 1));
  }
  std::ranges::sort(counts);
  std::vector<ScalingPoint> points;
  for (int const count : counts) {
    if (points.empty() || points.back().workers != count) points.push_back({count});
  }
  return points;
}

bool is_wanted(Words const& chosen, std::string const& name) {
  return chosen.empty() || std::ranges::count(chosen, name) > 0;
}

std::vector<ScalingSeries> plan_series(ScaleOptions const& options, std::string const& mode,
                                       Hardware const& node) {
  Words over = options.over;
  if (!options.threads.empty()) over.emplace_back("threads");
  if (!options.ranks.empty()) over.emplace_back("ranks");
  auto const takes = [&](std::string const& name, bool can) {
    if (!can && std::ranges::count(over, name) > 0) {
      throw InputError("mode {} does not scale over {}; see docs/scale.md", mode, name);
    }
    return can && is_wanted(over, name);
  };
  std::vector<ScalingSeries> plan;
  auto const add = [&](Workers workers, int threads_each, std::vector<ScalingPoint> const& points) {
    if (is_wanted(options.kinds, "strong")) {
      plan.push_back({workers, false, threads_each, points});
      if (workers == Workers::threads && points.back().workers > 1 && !needs_gpu(mode))
        plan.push_back({Workers::processes, false, 1, {points.back()}});
    }
    if (is_wanted(options.kinds, "weak")) plan.push_back({workers, true, threads_each, points});
  };
  if (takes("threads", mode == cpu_mode || needs_geant4(mode))) {
    add(Workers::threads, 1, points_of(options.threads, node.cores));
  }
  if (takes("ranks", !needs_geant4(mode))) {
    int const threads = options.threads_per_rank.value_or(1);
    int const on_node = needs_gpu(mode) ? static_cast<int>(node.gpus.size()) : node.cores / threads;
    auto const points = points_of(options.ranks, on_node * options.nodes);
    int const share = std::clamp(node.cores * options.nodes / points.back().workers, 1, node.cores);
    add(Workers::ranks, options.threads_per_rank.value_or(needs_gpu(mode) ? share : 1), points);
  }
  return plan;
}

void print_scaling(Scaling const& scaling) {
  Table table({{"scaling"},
               {"over"},
               {"count", Align::right},
               {"primaries", Align::right},
               {"showers/s", Align::right},
               {"efficiency", Align::right},
               {"set-up", Align::right},
               {"transport", Align::right},
               {"reduction", Align::right},
               {"digest"}});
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
  Workbench bench(options.catalog, Seconds(options.timeout));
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
  Path const file = study_file(Path(options.results) / bench.system().name, "scaling", key);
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
  bool const needs_ranks = !options.ranks.empty() || std::ranges::count(options.over, "ranks") > 0;
  bool const has_enough = needs_ranks ? std::ranges::all_of(scaling.series, is_ok)
                                      : std::ranges::any_of(scaling.series, is_ok);
  return scaling.finished && has_enough ? exit_success : exit_failure;
}

}  // namespace bench
