#include "io/result.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "io/build_info.hpp"
#include "io/check_report.hpp"
#include "io/dose_files.hpp"
#include "io/dose_input.hpp"
#include "io/energy_input.hpp"
#include "io/field_input.hpp"
#include "io/host.hpp"
#include "io/json_values.hpp"

namespace shower {
namespace {

using shower::describe;

constexpr int format_version = 1;

/// The one cut that holds for both particles in every volume, if there is one.
std::optional<double> common_range_cut(model::Detector const& detector) {
  double const cut = detector.volumes.back().cuts.electron;
  bool const shared = std::ranges::all_of(detector.volumes, [&](model::Volume const& volume) {
    return volume.cuts == model::RangeCuts{cut, cut};
  });
  return shared && cut >= min_range_cut && cut <= max_range_cut ? std::optional(cut) : std::nullopt;
}

Json describe(Beam const& beam) {
  Json particles = beam.names;
  for (Particle const particle : beam.particles) {
    particles.push_back(particle_names[static_cast<std::size_t>(particle)]);
  }
  Json gun = {{"particle", particles.size() == 1 ? particles.front() : particles},
              {"energy", describe_energy(beam)},
              {"position", describe(beam.position)},
              {"direction", beam.direction ? describe(*beam.direction) : Json("isotropic")},
              {"per_event", beam.per_event},
              {"events", beam.events}};
  if (auto const& cone = beam.cone) {
    gun["cone"] = {{"half_angle", cone->half_angle_up ? Json{cone->half_angle, *cone->half_angle_up}
                                                      : Json(cone->half_angle)},
                   {"up", cone->up ? describe(*cone->up) : Json()}};
  }
  if (auto const& rotation = beam.rotation) {
    gun["rotation"] = {{"axis", describe(rotation->axis)},
                       {"centre", describe(rotation->centre)},
                       {"arc", rotation->arc},
                       {"views", or_null(rotation->views)}};
  }
  return gun;
}

Json describe(EventRequest const& request) {
  return {{"file", request.file.string()},
          {"events", or_null(request.events)},
          {"passes", request.passes}};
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

Json describe(RunOptions const& options) {
  return {{"mode", options.mode_name()},
          {"threads", or_null(options.threads)},
          {"device", options.device},
          {"precision", precision_names[static_cast<std::size_t>(options.precision)]},
          {"navigator", navigator_names[static_cast<std::size_t>(options.navigator)]},
          {"track_slots", or_null(options.track_slots)},
          {"primary_batch", or_null(options.primary_batch)},
          {"secondary_factor", or_null(options.secondary_factor)},
          {"streams", or_null(options.streams)}};
}

Json echo_input(Input const& input, model::Detector const& detector, RunOptions const& options) {
  PhysicsOptions const& physics = input.problem.physics;
  auto const range_cut = physics.range_cut ? physics.range_cut : common_range_cut(detector);
  Json echo = {{"geometry", input.geometry.string()},
               {"primaries", input.problem.events ? describe(*input.problem.events)
                                                  : describe(input.problem.beam)},
               {"field", describe_field(input.problem)},
               {"physics",
                {{"msc", physics.msc},
                 {"fluctuations", physics.fluctuations},
                 {"rayleigh", physics.rayleigh},
                 {"range_cut", or_null(range_cut)}}},
               {"seed", input.problem.seed},
               {"run", describe(options)}};
  for (auto const& folder : input.gdml.allowed_folders) {
    echo["allow_folders"].push_back(folder.string());
  }
  if (physics.hadronic) echo["physics"]["hadronic"] = hadronic_list;
  for (std::size_t i = 0; i < process_names.size(); ++i) {
    double const factor = physics.cross_section_scale.factors[i];
    if (factor != 1) echo["physics"]["cross_section_scale"][std::string(process_names[i])] = factor;
  }
  if (input.problem.deposits) {
    echo["deposits"] = {{"file", input.problem.deposits->file.string()},
                        {"volumes", names_or_null(input.problem.deposits->volumes)}};
  }
  if (input.problem.phantom) echo["phantom"] = describe(*input.problem.phantom);
  if (input.problem.dose) echo["dose"] = describe(*input.problem.dose);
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
                          WrittenFiles const& files) {
  Scores const& scores = report.scores;
  std::uint64_t const steps = scores.charged_steps + scores.photon_steps;
  auto const rate = [&](std::uint64_t count) {
    return static_cast<double>(count) / report.transport_seconds;
  };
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
       {"deposits", input.problem.deposits ? Json{{"file", or_null(files.deposits)}} : Json()},
       {"dose", input.problem.dose ? describe_dose(files.dose, scores) : Json()},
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
                  {"precisions", precision_names},
                  {"navigators", navigator_names}});
}

std::string format_geant4_info(std::string_view version, std::string_view build) {
  Json modes = geant4_mode_names;
  if (!build_info.has_gpu_modes()) modes.erase(modes.size() - 1);
  return to_text({{"format", format_version},
                  {"build", describe(build_info)},
                  {"modes", modes},
                  {"precisions", precision_names},
                  {"navigators", navigator_names},
                  {"geant4", version},
                  {"geant4_build", build}});
}

}  // namespace shower
