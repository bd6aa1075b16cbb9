#include "engines/celer_sim.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "engines/outputs.hpp"
#include "support/error.hpp"
#include "support/privacy.hpp"

namespace bench {
namespace {

std::map<std::string, int> const pdg_codes = {{"e-", 11}, {"e+", -11}, {"gamma", 22}};

Json exactly(Json values) { return {{"distribution", "delta"}, {"params", std::move(values)}}; }

/// Throws `InputError` if the beam is not a gun of these particles.
Json primary_options(JsonNode const& beam) {
  JsonNode const particle = beam["particle"];
  Json codes = Json::array();
  for (JsonNode const& name : particle.is_text() ? std::vector{particle} : particle.elements()) {
    if (!pdg_codes.contains(name.text())) name.fail("expected e-, e+ or gamma");
    codes.push_back(pdg_codes.at(name.text()));
  }
  Json direction = {{"distribution", "isotropic"}};
  if (auto const given = beam.find("direction"); !given) {
    direction = exactly({0, 0, 1});
  } else if (!given->is_text()) {
    auto const parts = list_of(given->elements(), [](auto const& part) { return part.number(); });
    if (parts.size() != 3) given->fail("expected three numbers");
    double const length = std::hypot(parts[0], parts[1], parts[2]);
    direction = exactly({parts[0] / length, parts[1] / length, parts[2] / length});
  }
  return {{"_units", "cgs"},
          {"seed", 0},
          {"pdg", codes},
          {"energy", exactly(Json::array({beam["energy"].positive_number()}))},
          {"position", exactly(beam.value().value("position", Json{0, 0, 0}))},
          {"direction", direction}};
}

Json physics_options(JsonNode const& input) {
  auto const physics = input.find("physics");
  auto const setting = [&](std::string const& key, Json const& usual) {
    auto const given = physics ? physics->find(key) : std::nullopt;
    return given ? given->value() : usual;
  };
  return {{"_units", "cgs"},
          {"coulomb_scattering", false},
          {"rayleigh_scattering", setting("rayleigh", false)},
          {"eloss_fluctuation", setting("fluctuations", true)},
          {"lpm", true},
          {"em_bins_per_decade", 56},
          {"default_cutoff", setting("range_cut", 0.07)},
          {"msc", setting("msc", true) == false ? "none" : "urban"}};
}

std::int64_t count_in(JsonNode const& counts) {
  if (!counts.value().is_array()) return counts.integer(0);
  std::int64_t sum = 0;
  for (JsonNode const& count : counts.elements()) sum += count.integer(0);
  return sum;
}

/// Drives Celeritas's `celer-sim` with the settings of that project's regression suite.
class CelerSim : public Engine {
 public:
  using Engine::Engine;

  std::optional<std::string> limitation(Job const& job) const override {
    if (job.key.mode == "mixed" || needs_geant4(job.key.mode))
      return fmt::format("celer-sim has no {} mode", job.key.mode);
    if (job.problem.list != PhysicsList::basic) return "celer-sim has only the basic physics";
    if (job.problem.event_file) return "the celer-sim adapter runs no event files";
    if (Words const outputs = outputs_of(job.problem.input.value()); !outputs.empty())
      return "the celer-sim adapter writes no " + outputs.front();
    if (job.geometry.file && job.geometry.file->extension() == ".gz") {
      return "celer-sim needs the geometry unzipped";
    }
    try {
      JsonNode const& input = job.problem.input;
      input.allow_only({"primaries", "field", "physics", "seed"});
      input["primaries"].allow_only({"particle", "energy", "position", "direction", "per_event"});
      if (auto const field = input.find("field")) field->elements();
      command(job, {1, 0});
    } catch (InputError const& error) {
      return "celer-sim cannot run this: " +
             without_private_paths(error.what(), {job.problem.folder});
    }
    return std::nullopt;
  }

  Command command(Job const& job, Work const& work) const override {
    Json const& problem = job.problem.input.value();
    bool const device = job.key.mode != cpu_mode;
    // On a CPU each thread takes whole events. On a GPU they are merged.
    std::int64_t const threads = device ? 1 : job.division.cores;
    std::int64_t const per_thread = (work.primaries + threads - 1) / threads;
    Json input = {{"geometry_file", job.geometry.file->string()},
                  {"primary_options", primary_options(job.problem.input["primaries"])},
                  {"physics_options", physics_options(job.problem.input)},
                  {"seed", problem.value("seed", Json(1))},
                  {"use_device", device},
                  {"merge_events", device},
                  {"action_times", job.key.mode == "gpu+sync"},
                  {"write_track_counts", false},
                  {"write_step_times", false},
                  {"num_track_slots", device ? 1 << 20 : 4096 * threads},
                  {"initializer_capacity", device ? 1 << 26 : (1 << 20) * threads},
                  {"max_steps", 1 << 21},
                  {"secondary_stack_factor", 2.0},
                  {"brem_combined", false}};
    input["primary_options"].update({{"num_events", threads}, {"primaries_per_event", per_thread}});
    if (Json const field = problem.value("field", Json());
        !field.is_null() && field != Json{0, 0, 0}) {
      input.update({{"field", field}, {"field_options", {{"max_substeps", 1000}}}});
    }
    Environment environment = {{"OMP_NUM_THREADS", std::to_string(threads)}};
    if (!device) environment["CELER_DISABLE_DEVICE"] = "1";
    return {.arguments = {"-"},
            .folder = job.problem.folder,
            .input = patched(input),
            .environment = environment};
  }

  Reading read(Job const&, Work const&, ProcessResult const& process) const override {
    JsonNode const output = parse_result(process.output);
    Sample const sample = read_celer_sim(output);
    // The rest is large, and holds the host's name and its environment.
    JsonNode const runner = output["result"]["runner"];
    Json kept = {{"input", output["input"]}, {"num_steps", runner.find("num_steps")}};
    if (auto const system = output.find("system")) {
      kept.update({{"device", system->find("device")}, {"kernels", system->find("kernels")}});
    }
    return {sample, parse_result(kept.dump())};
  }

  std::optional<std::string> cause(std::string const& output) const override try {
    return describe_celeritas_exception(JsonNode::parse(output, "")["result"]["exception"]);
  } catch (InputError const&) {
    return std::nullopt;
  }

 private:
  void examine(Seconds timeout) override {
    auto const process = run_process(completed({{"--version"}, ".", "", timeout}, entry().program));
    if (!process.succeeded()) return;
    std::string const line =
        process.output.substr(0, std::min<std::size_t>(process.output.find('\n'), 80));
    record_.build =
        JsonNode::parse(json_text({{"version", without_private_words(line, {})}}), "its version");
  }
};

}  // namespace

std::unique_ptr<Engine> make_celer_sim(EngineEntry const& entry) {
  return std::make_unique<CelerSim>(entry);
}

JsonNode celer_sim_beam(JsonNode const& output) {
  JsonNode const input = output["input"];
  // After 0.6 it echoes its input in a new form.
  auto const events = input.find("events");
  return events && !input.find("primary_options") ? (*events)["generator"]
                                                  : input["primary_options"];
}

Sample read_celer_sim(JsonNode const& output) {
  JsonNode const result = output["result"];
  if (auto const exception = result.find("exception")) {
    throw InputError("{}", describe_celeritas_exception(*exception));
  }
  JsonNode const runner = result["runner"];
  if (auto const aborted = runner.find("num_aborted"); aborted && count_in(*aborted) > 0) {
    throw InputError("{} tracks were left unfinished", count_in(*aborted));
  }
  JsonNode const beam = celer_sim_beam(output);
  JsonNode const time = runner["time"];
  Sample sample;
  sample.primaries =
      beam["num_events"].integer(1, INT32_MAX) * beam["primaries_per_event"].integer(1, INT32_MAX);
  sample.transport_seconds = time["total"].positive_number();
  sample.setup_seconds = time.optional_number("setup");
  sample.wall_seconds = sample.transport_seconds + sample.setup_seconds.value_or(0);
  sample.threads = runner.optional_count("num_streams");
  sample.actions = read_actions(time);
  if (sample.actions && sample.actions->empty()) sample.actions.reset();
  return sample;
}

std::string describe_celeritas_exception(JsonNode const& exception) {
  for (std::string const key : {"what", "condition", "type"}) {
    if (auto const text = exception.find(key); text && text->is_text()) return text->text();
  }
  return "an exception with no message";
}

}  // namespace bench
