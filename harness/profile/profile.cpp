#include "profile/profile.hpp"

#include <algorithm>
#include <cmath>

#include "profile/bounds.hpp"
#include "support/error.hpp"
#include "support/fields.hpp"
#include "support/table.hpp"

namespace bench {
namespace {

constexpr char absent[] = "-";

std::string percent(std::optional<double> share) {
  return share ? fmt::format("{:.1f}%", 100 * *share) : absent;
}

std::string kernels_text(CaseProfile const& profile) {
  bool const on_gpu = profile.time_in_kernels.has_value();
  Table table(on_gpu ? figure_columns({"kernel"},
                                      {"share", "seconds", "registers", "local bytes", "occupancy"})
                     : figure_columns({"action"}, {"share", "threads' seconds"}));
  for (auto const& [name, seconds, share, needs, counters] : profile.kernels) {
    Words cells = {one_line(name), percent(share), format_figure(seconds)};
    if (on_gpu && needs) {
      cells.insert(cells.end(), {std::to_string(needs->registers),
                                 std::to_string(needs->local_bytes), percent(needs->occupancy)});
    }
    table.add_row(cells);
  }
  if (!on_gpu) return table.text();
  return fmt::format("{}In {}, the kernels take {} of the transport.\n", table.text(),
                     profile.kernel_mode.value(), percent(profile.time_in_kernels));
}

std::string counters_text(std::vector<KernelProfile> const& kernels) {
  Table table(figure_columns({"kernel"}, {"achieved occupancy", "lanes", "issue", "FP64", "memory",
                                          "local", "GFLOP/s", "FLOP/byte"}));
  std::string sentences;
  for (KernelProfile const& kernel : kernels) {
    if (!kernel.counters) continue;
    Counters const& counters = *kernel.counters;
    auto const& roof = counters.roofline;
    table.add_row({one_line(kernel.name), percent(counters.achieved_occupancy),
                   counters.active_lanes ? format_figure(*counters.active_lanes) : absent,
                   percent(counters.issue_use), percent(counters.fp64_use),
                   percent(counters.memory_use), percent(counters.local_instructions),
                   roof ? format_figure(roof->flops_per_s / 1e9) : absent,
                   roof ? format_figure(roof->flops_per_byte) : absent});
    Words stalls;
    for (auto const& [reason, share] : ranked_stalls(counters)) {
      if (stalls.size() < 4) stalls.push_back(one_line(reason) + " " + percent(share));
    }
    sentences +=
        fmt::format("\n{}: {}\n", one_line(kernel.name),
                    describe_bound(counters).value_or("Too few counters were read to tell."));
    if (!stalls.empty()) sentences += fmt::format("  Stalls: {}\n", joined(stalls, ", "));
  }
  return sentences.empty() ? "" : fmt::format("\n{}{}", table.text(), sentences);
}

std::string population_text(std::vector<Headcount> const& population) {
  constexpr std::size_t width = 60;
  constexpr std::array bars = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  std::int64_t const peak = std::ranges::max(population, {}, &Headcount::tracks).tracks;
  std::string line;
  auto count = population.begin();
  for (std::size_t column = 0; column < width; ++column) {
    double const time = (column + 0.5) / width * population.back().seconds;
    while (count + 1 != population.end() && count[1].seconds <= time) ++count;
    double const height = count->tracks / std::max<double>(peak, 1);
    line += bars[std::lround(height * (bars.size() - 1))];
  }
  return fmt::format("Tracks in flight, up to {}: {}\n", peak, line);
}

}  // namespace

static void to_json(Json& json, Roofline const& roof) {
  json = {{"precision", roof.precision},
          {"flops_per_s", roof.flops_per_s},
          {"flops_per_byte", roof.flops_per_byte},
          {"peak_flops_per_s", roof.peak_flops_per_s},
          {"peak_bytes_per_s", roof.peak_bytes_per_s}};
}

static void to_json(Json& json, Counters const& counters) {
  json = {{"launches", counters.launches},
          {"seconds_per_launch", counters.seconds},
          {"registers", counters.registers},
          {"active_lanes", counters.active_lanes},
          {"theoretical_occupancy", counters.theoretical_occupancy},
          {"achieved_occupancy", counters.achieved_occupancy},
          {"local_instructions", counters.local_instructions},
          {"issue_use", counters.issue_use},
          {"fp64_use", counters.fp64_use},
          {"memory_use", counters.memory_use},
          {"stalls", counters.stalls.empty() ? Json() : Json(counters.stalls)},
          {"roofline", counters.roofline},
          {"bound", describe_bound(counters)}};
}

static void to_json(Json& json, KernelProfile const& kernel) {
  auto const& needs = kernel.needs;
  json = {{"name", kernel.name},
          {"seconds", kernel.seconds},
          {"share", kernel.share},
          {"registers", needs ? Json(needs->registers) : Json()},
          {"local_bytes", needs ? Json(needs->local_bytes) : Json()},
          {"occupancy", needs ? Json(needs->occupancy) : Json()},
          {"counters", kernel.counters}};
}

static void to_json(Json& json, ProfilerRun const& run) {
  json = {{"name", run.name},
          {"status", run.status},
          {"reason", run.reason},
          {"command", run.command.empty() ? Json() : Json(run.command)}};
}

std::string profile_file_text(CaseProfile const& profile) {
  Json population;
  for (Headcount const& count : profile.population) {
    population["seconds"].push_back(std::round(count.seconds * 1e6) / 1e6);
    population["tracks"].push_back(count.tracks);
  }
  Json json = profile.key;
  json.update({{"started", profile.started},
               {"build", profile.engine.build},
               {"hardware", profile.hardware},
               {"primaries", profile.sample.primaries},
               {"transport_seconds", profile.sample.transport_seconds},
               {"energy", profile.sample.energy},
               {"kernel_mode", profile.kernel_mode},
               {"time_in_kernels", profile.time_in_kernels},
               {"kernels", profile.kernels},
               {"population", population},
               {"profilers", profile.profilers},
               {"gaps", profile.gaps}});
  return document_text(json);
}

std::string profile_as_text(CaseProfile const& profile) {
  Sample const& sample = profile.sample;
  std::string text = fmt::format("Profile of {} ({}): {} primaries in {} s\n\n",
                                 one_line(profile.key.name()), one_line(profile.hardware),
                                 sample.primaries, format_figure(sample.transport_seconds));
  if (!profile.kernels.empty())
    text += kernels_text(profile) + counters_text(profile.kernels) + "\n";
  if (!profile.population.empty()) text += population_text(profile.population);
  if (auto const cause = sample.energy ? sample.energy->disturbance() : std::nullopt)
    text += "Disturbed: " + *cause + "\n";
  for (std::string const& gap : profile.gaps) text += one_line(gap) + "\n";
  for (ProfilerRun const& run : profile.profilers) {
    text += fmt::format("{}: {}{}\n", run.name, run.status,
                        run.reason ? ": " + one_line(*run.reason) : "");
  }
  return text;
}

}  // namespace bench
