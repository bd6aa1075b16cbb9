#include "io/result/result.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "io/build_info.hpp"
#include "io/input/keys.hpp"
#include "io/result/check_report.hpp"
#include "io/result/dose_files.hpp"
#include "io/result/host.hpp"

namespace shower {
namespace {

constexpr int format_version = 1;

/// The one cut that holds for both particles in every volume, if there is one.
std::optional<double> common_range_cut(model::Detector const& detector) {
  double const cut = detector.volumes.back().cuts.electron;
  bool const shared = std::ranges::all_of(detector.volumes, [&](model::Volume const& volume) {
    return volume.cuts == model::RangeCuts{cut, cut};
  });
  keys::Value const allowed = keys::range_cut();
  return shared && cut >= allowed.least && cut <= allowed.most ? std::optional(cut) : std::nullopt;
}

Json describe(ParticleCount const& count) {
  return {{"particles", count.particles}, {"energy", count.energy}};
}

Json describe(std::map<int, ParticleCount> const& by_code) {
  ParticleCount all;
  Json::object_t each;
  for (auto const& [code, count] : by_code) {
    all += count;
    each.push_back({std::to_string(code), describe(count)});
  }
  Json result = describe(all);
  result["by_pdg_code"] = each;
  return result;
}

/// The checked input, with what was settled only by its files and by the run.
Json echo_input(Input const& input, model::Detector const& detector, RunOptions const& options) {
  Json echo = *input.echo;
  echo["geometry"] = input.geometry.string();
  if (!input.problem.physics.range_cut) echo["physics"]["range_cut"] = common_range_cut(detector);
  if (auto const& spectrum = input.problem.beam.spectrum) {
    SpectrumKeys const& found = spectrum->keys;
    echo["primaries"]["energy"].update({{"format", found.format},
                                        {"unit", found.unit},
                                        {"energies", or_null(found.energies)},
                                        {"weights", or_null(found.weights)},
                                        {"column", found.column},
                                        {"interpolate", spectrum->interpolated}});
  }
  echo["run"].update({{"mode", options.mode_name()},
                      {"threads", options.threads},
                      {"device", options.device},
                      {"track_slots", options.track_slots},
                      {"primary_batch", options.primary_batch},
                      {"secondary_factor", options.secondary_factor},
                      {"streams", options.streams}});
  return echo;
}

Json describe(Estimate const& estimate) {
  Json tally = {{"mean", estimate.mean}, {"sem", or_null(estimate.sem)}};
  if (estimate.seed_sem) tally["seed_sem"] = *estimate.seed_sem;
  return tally;
}

Json describe(double mean) { return {{"mean", mean}}; }

Json describe(std::map<std::string, Estimate> const& tallies) {
  // The names are distinct, so each is appended without the search that operator[] makes.
  Json::object_t members;
  members.reserve(tallies.size());
  for (auto const& [name, tally] : tallies) members.push_back({name, describe(tally)});
  return members;
}

Json describe_per_primary(Scores const& scores) {
  Json secondaries;
  for (std::size_t particle = 0; particle < particle_names.size(); ++particle) {
    secondaries[std::string(particle_names[particle])] = describe(scores.secondaries[particle]);
  }
  Json tallies = {{"total_deposit", describe(scores.total_deposit)},
                  {"escaped_energy", describe(scores.escaped_energy)},
                  {"escaped_positrons", describe(scores.escaped_positrons)},
                  {"deposit_by_material", describe(scores.deposit_by_material)},
                  {"deposit_by_volume", describe(scores.deposit_by_volume)},
                  {"secondaries", secondaries},
                  {"secondaries_by_process", describe(scores.secondaries_by_process)}};
  for (auto const& [name, bins] : scores.named) tallies[std::string(name)] = describe(bins);
  if (!scores.dose_by_material.empty())
    tallies["dose_by_material"] = describe(scores.dose_by_material);
  for (Estimate const& plane : scores.depth_dose) tallies["depth_dose"].push_back(describe(plane));
  return tallies;
}

Json describe_dose(std::optional<std::filesystem::path> const& file, Scores const& scores) {
  return {{"file", or_null(file)},
          {"uncertainty_file", file ? Json(uncertainty_file(*file)) : Json()},
          {"batches", scores.dose_batches}};
}

Json describe(BuildInfo const& build) {
  return {{"version", build.version},
          {"commit", or_null(build.commit)},
          {"dirty", build.commit.empty() ? Json() : Json(build.dirty)},
          {"compiler", build.compiler},
          {"cuda", or_null(build.cuda)},
          {"hip", or_null(build.hip)},
          {"type", build.type}};
}

Json describe_system(RunReport const& report, int cores) {
  std::optional<DeviceReport> const& device = report.device;
  Json system = {{"build", describe(build_info)},
                 {"cpu", {{"model", or_null(cpu_model())}, {"cores", cores}}},
                 {"device", nullptr},
                 {"kernels", Json::array()}};
  if (!report.geant4_version.empty()) system["geant4"] = report.geant4_version;
  if (!device) return system;
  system["device"] = {{"name", device->name},
                      {"architecture", device->architecture},
                      {"multiprocessors", device->multiprocessors},
                      {"memory_bytes", device->memory_bytes},
                      {"driver_version", device->driver_version},
                      {"runtime_version", device->runtime_version}};
  for (KernelReport const& kernel : device->kernels) {
    system["kernels"].push_back({{"name", kernel.name},
                                 {"registers", kernel.registers},
                                 {"local_bytes", kernel.local_bytes},
                                 {"occupancy", kernel.occupancy}});
    if (!kernel.symbol.empty()) system["kernels"].back()["symbol"] = kernel.symbol;
  }
  return system;
}

/// Null without MPI.
template<class Figure>
Json by_rank(RunReport const& report, Figure RankReport::*figure) {
  Json list;
  for (RankReport const& rank : report.ranks) list.push_back(rank.*figure);
  return list;
}

Json describe_time(RunReport const& report, double reading_seconds) {
  Json time = {{"setup", reading_seconds + report.setup_seconds},
               {"transport", report.transport_seconds},
               {"actions", report.action_seconds.empty() ? Json() : Json(report.action_seconds)}};
  if (report.reduction_seconds) time["reduction"] = *report.reduction_seconds;
  if (!report.ranks.empty()) {
    time["transport_by_rank"] = by_rank(report, &RankReport::transport_seconds);
  }
  if (report.transport_start > 0) time["transport_start"] = report.transport_start;
  return time;
}

/// A path need not be UTF-8, and must not cost a finished run its result.
std::string to_text(Json const& document) {
  return document.dump(2, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

std::string format_result(Input const& input, model::Detector const& detector,
                          RunReport const& report, double reading_seconds, int cores,
                          WrittenFiles const& files, CrossingCounts const& crossings) {
  Scores const& scores = report.scores;
  std::uint64_t const steps = scores.charged_steps + scores.photon_steps;
  auto const rate = [&](std::uint64_t count) {
    return static_cast<double>(count) / report.transport_seconds;
  };
  auto const file = [&](char const* key) {
    return files.contains(key) ? std::optional(files.at(key)) : std::nullopt;
  };
  auto const output = [&](char const* key) {
    return input.echo->contains(key) ? Json{{"file", or_null(file(key))}} : Json();
  };
  Json screens = output("crossings");
  for (auto const& [name, code, charge] : particle_table) {
    if (!screens.is_null())
      screens["entries"][std::string(name)] = crossings.contains(code) ? crossings.at(code) : 0;
  }
  return to_text(
      {{"format", format_version},
       {"input", echo_input(input, detector, report.options)},
       {"primaries", scores.primaries},
       {"events", report.events},
       {"partial", report.partial},
       {"primaries_of_unfinished_events", report.unfinished_primaries},
       {"events_by_rank", by_rank(report, &RankReport::events)},
       {"primary_energy", scores.primary_energy},
       {"not_simulated", describe(report.not_simulated)},
       {"outside_world", describe(report.outside_world)},
       {"digest", scores.digest},
       {"per_primary", describe_per_primary(scores)},
       {"degrees_of_freedom", {{"sem", scores.sem_freedom}, {"seed_sem", scores.seed_sem_freedom}}},
       {"deposits", output("deposits")},
       {"shower_grid", output("shower_grid")},
       {"crossings", screens},
       {"dose", input.problem.dose ? describe_dose(file("dose"), scores) : Json()},
       {"lost", {{"tracks", scores.lost_tracks}, {"energy", scores.lost_energy}}},
       {"loopers", {{"tracks", scores.looper_tracks}, {"energy", scores.looper_energy}}},
       {"recoveries", scores.recoveries},
       {"overlaps", describe_overlaps(detector)},
       {"overlap_crossings", scores.overlap_crossings},
       {"worst_energy_imbalance", scores.worst_energy_imbalance},
       {"steps",
        {{"charged", scores.charged_steps}, {"photon", scores.photon_steps}, {"total", steps}}},
       {"device_primaries", report.device_primaries},
       {"offloaded", describe(report.offloaded)},
       {"time", describe_time(report, reading_seconds)},
       {"throughput",
        {{"primaries_per_s", rate(scores.primaries)},
         {"events_per_s", rate(report.events)},
         {"steps_per_s", rate(steps)}}},
       {"memory",
        {{"host_peak_bytes", peak_resident_bytes()},
         {"device_peak_bytes", report.device ? Json(report.device->peak_memory_bytes) : Json()}}},
       {"system", describe_system(report, cores)}});
}

std::string format_info() {
  Json const modes =
      build_info.has_gpu_modes() ? Json(mode_names) : Json::array({mode_names.front()});
  return to_text({{"format", format_version},
                  {"build", describe(build_info)},
                  {"modes", modes},
                  {"physics_lists", physics_list_names},
                  {"precisions", precision_names},
                  {"navigators", navigator_names}});
}

std::string format_geant4_info(std::string_view version, std::string_view build) {
  Json modes = geant4_mode_names;
  if (!build_info.has_gpu_modes()) modes.erase(modes.size() - 1);
  return to_text({{"format", format_version},
                  {"build", describe(build_info)},
                  {"modes", modes},
                  {"physics_lists", physics_list_names},
                  {"precisions", precision_names},
                  {"navigators", navigator_names},
                  {"geant4", version},
                  {"geant4_build", build}});
}

}  // namespace shower
