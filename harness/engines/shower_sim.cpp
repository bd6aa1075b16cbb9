#include "engines/shower_sim.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "engines/outputs.hpp"
#include "support/error.hpp"
#include "support/privacy.hpp"

namespace bench {
namespace {

/// How a build from before these features refuses them. A misspelt key is none of these.
constexpr std::array refusals_of_older_builds = {"deposits are written as CSV;",
                                                 R"(unknown key "shower_grid")",
                                                 R"(unknown key "crossings")",
                                                 R"(deposits: unknown key "time")",
                                                 R"(deposits: unknown key "birks")",
                                                 R"(energy: unknown key "uniform")",
                                                 R"(energy: unknown key "log_uniform")",
                                                 R"(energy: unknown key "normal")",
                                                 R"(primaries: unknown key "spot")",
                                                 R"(primaries: unknown key "divergence")",
                                                 R"(primaries: unknown key "first_event")",
                                                 R"(primaries: unknown key "volume")",
                                                 R"(physics: unknown key "list")",
                                                 R"(run: unknown key "ceiling")"};

std::int64_t divide_up(std::int64_t count, std::int64_t unit) { return (count + unit - 1) / unit; }

std::string engine_mode(Case const& key) {
  return key.mode == ceiling_mode ? std::string(cpu_offload_mode) : key.mode;
}

Workload least_on_any_system(Problem const& problem) {
  // Events of one primary allow any amount of work: a whole event is too long for a few cores.
  return {1, problem.event_file ? problem.event_file->primaries : 1};
}

/// Throws `InputError` unless the output counts the primaries and events that were asked for.
std::int64_t checked_primaries(Problem const& problem, Workload const& load,
                               JsonNode const& output) {
  auto const expect = [&](char const* key, std::int64_t count, char const* reason) {
    if (output[key].integer(0) == count) return count;
    output[key].fail(fmt::format("expected the {} that {}", count, reason));
  };
  if (!problem.event_file) return expect("primaries", load.primaries(), "were asked for");
  expect("events", load.batches * problem.event_file->events, "event_file.events implies");
  return expect("primaries", load.primaries(), "event_file.primaries implies");
}

/// A dose is judged by its curve, which is along the beam unless the problem says otherwise.
void add_dose_curve(Json& input) {
  if (!input.value("dose", Json()).is_object() || input["dose"].contains("curve")) return;
  Json const direction = input["primaries"].value("direction", Json());
  std::size_t axis = 2;
  if (direction.is_array() && direction.size() == 3 &&
      std::ranges::all_of(direction, &Json::is_number)) {
    auto const size = [&](std::size_t i) { return std::abs(direction[i].get<double>()); };
    axis = std::ranges::max(std::array{2, 0, 1}, {}, size);
  }
  input["dose"]["curve"] = std::string(1, "xyz"[axis]);
}

/// The least that keeps every thread busy. Geant4 gives an event to one thread.
Workload least_workload(Job const& job) {
  Problem const& problem = job.problem;
  Workload least = least_on_any_system(problem);
  if (!needs_geant4(job.key.mode)) return least;
  least.batches =
      divide_up(job.division.cores, problem.event_file ? problem.event_file->events : 1);
  // A thread waits for its event, so small events would leave the GPU nearly empty.
  if (needs_gpu(job.key.mode) && !problem.event_file) least.per_batch = problem.per_event;
  return least;
}

/// The work, rounded up to a multiple of the least. A digest run is the same in every mode of a
/// family and on every system, so it takes no account of the threads.
Workload workload_of(Job const& job, Work const& work) {
  Workload const least =
      work.is_for_digest ? least_on_any_system(job.problem) : least_workload(job);
  return {divide_up(work.primaries, least.primaries()) * least.batches, least.per_batch};
}

/// Drives `shower-sim`, or any program that takes its input and gives its result. The Geant4 modes
/// go to the `shower-g4` beside it.
class ShowerSim : public Engine {
 public:
  using Engine::Engine;

  std::vector<Case> cases(Problem const& problem, std::string const& mode, Choices const& chosen,
                          Selection const& selection) const override {
    Case const usual{problem.name, mode, entry().name};
    Choices const choices = selection.choices.or_else(own_choices()).or_else(chosen);
    if (!problem.is_hadronic()) return vary(usual, choices, selection);
    std::vector<Case> cases =
        choices.is_open() ? std::vector{usual} : vary(usual, choices, selection);
    if (mode == cpu_offload_mode) cases.push_back(usual.in_mode(ceiling_mode));
    return cases;
  }

  Path program_for(Job const& job) const override {
    return is_for_own_program(job) ? entry().program : geant4_program_beside(entry().program);
  }

  std::int64_t work_unit(Job const& job) const override { return least_workload(job).primaries(); }

  std::optional<std::string> limitation(Job const& job) const override {
    std::string const mode = engine_mode(job.key);
    if (!needs_geant4(mode) && job.problem.is_hadronic()) {
      return "its hadronic physics is Geant4's, and runs only in g4, cpu+g4 and gpu+g4";
    }
    bool const is_own = is_for_own_program(job);
    if (!is_own && !geant4_abilities_) {
      return fmt::format("there is no {} beside {}: run scripts/install-geant4, and build again",
                         geant4_program_name, job.key.engine);
    }
    auto const& [modes, choices, has_lists] = is_own ? own_ : *geant4_abilities_;
    auto const lacks = [&](std::string const& name, char const* kind) {
      return fmt::format("this build of {} has no {} {}",
                         is_own ? job.key.engine : geant4_program_name, name, kind);
    };
    if (!contains(modes, mode)) return lacks(mode, "mode");
    if (!has_lists && job.problem.list != PhysicsList::basic)
      return lacks(name_of(job.problem.list), "physics");
    if (mode == geant4_mode || choices.is_open()) return std::nullopt;
    if (!contains(choices.navigators, job.key.navigator))
      return lacks(job.key.navigator, "navigator");
    if (!contains(choices.precisions, job.key.precision))
      return lacks(job.key.precision, "precision");
    return std::nullopt;
  }

  Json input_for(Job const& job) const override {
    Abilities const& abilities = is_for_own_program(job) ? own_ : geant4_abilities_.value_or(own_);
    bool const is_implied = !abilities.has_lists && job.problem.list == PhysicsList::basic;
    return is_implied ? job.problem.input.value() : job.problem.input_with_list();
  }

  Command command(Job const& job, Work const& work) const override {
    Json input = input_for(job);
    input["geometry"] = job.problem.outside ? job.geometry.file->string() : job.problem.geometry;
    Workload const load = workload_of(job, work);
    if (auto const& events = job.problem.event_file) {
      input["primaries"] = {
          {"file", events->outside ? job.geometry.event_file->string() : events->file},
          {"passes", load.batches}};
    } else {
      input["primaries"]["per_event"] = load.per_batch;
      input["primaries"]["events"] = load.batches;
    }
    input["run"] = {{"mode", engine_mode(job.key)},
                    {"navigator", job.key.navigator},
                    {"precision", job.key.precision}};
    if (job.key.mode == ceiling_mode) input["run"]["ceiling"] = true;
    int const cores = job.division.cores;
    if (job.key.mode == cpu_mode || needs_geant4(job.key.mode)) input["run"]["threads"] = cores;
    // Two cores feed the GPU.
    if (job.key.mode == "mixed") input["run"]["threads"] = std::max(cores - 2, 1);
    input = Json::parse(patched(input));
    add_dose_curve(input);
    if (job.seed_offset != 0)
      input["seed"] = input.value("seed", std::uint64_t{1}) + job.seed_offset;
    input["run"].update(Json(job.settings));
    if (job.range_cut) input["physics"]["range_cut"] = *job.range_cut;
    Words arguments = {"run", "-"};
    if (job.ranks > 0) arguments.emplace_back("--mpi");
    Path const scratch = redirect_outputs(input, job.output_folder);
    return {.arguments = arguments,
            .folder = job.problem.folder,
            .input = json_text(input),
            .scratch = scratch};
  }

  Reading read(Job const& job, Work const& work, ProcessResult const& process) const override {
    JsonNode const output = parse_result(process.output);
    Sample sample;
    sample.primaries = checked_primaries(job.problem, workload_of(job, work), output);
    if (job.ranks > 0 && std::ssize(output["events_by_rank"].elements()) != job.ranks) {
      output["events_by_rank"].fail(fmt::format("expected {} ranks", job.ranks));
    }
    JsonNode const time = output["time"];
    sample.transport_seconds = time["transport"].positive_number();
    sample.setup_seconds = time.optional_number("setup");
    sample.transport_start = time.optional_number("transport_start");
    if (job.key.has_digest()) sample.digest = output["digest"].text();
    sample.threads = output["input"]["run"].optional_count("threads");
    sample.actions = read_actions(time);
    if (auto const memory = output.find("memory")) {
      sample.host_peak_bytes = memory->optional_count("host_peak_bytes");
      sample.device_peak_bytes = memory->optional_count("device_peak_bytes");
    }
    return {sample, output};
  }

  bool has_declined(Job const& job, ProcessResult const& process) const override {
    if (process.ending != Ending::exited || process.code != 2) return false;
    auto const says = [&](char const* words) {
      return process.log.find(words) != std::string::npos;
    };
    bool const is_special =
        job.key.is_variation() ||
        (is_offload(job.key.mode) && !outputs_of(job.problem.input.value()).empty());
    return (is_special && says("this version does not support")) ||
           std::ranges::any_of(refusals_of_older_builds, says);
  }

 private:
  /// What a program can do.
  struct Abilities {
    Words modes;
    Choices choices;
    bool has_lists = true;  ///< One without them has the basic physics, and refuses `physics.list`.
  };

  void examine(Seconds timeout) override {
    Words others;
    for (std::string_view const mode : mode_names) {
      (needs_geant4(mode) ? others : own_.modes).emplace_back(mode);
    }
    own_.choices = own_choices().or_else({{Case().navigator}, {Case().precision}});
    record_.build = ask(entry().program, timeout, own_);
    Path const geant4_program = geant4_program_beside(entry().program);
    if (!std::filesystem::exists(geant4_program)) return;
    geant4_abilities_ = {others, own_.choices};
    ask(geant4_program, timeout, *geant4_abilities_);
  }

  /// Those that the system file gives this engine.
  Choices own_choices() const {
    auto const listed = [](std::string const& name) {
      return name.empty() ? Words() : Words{name};
    };
    return {listed(entry().navigator), listed(entry().precision)};
  }

  bool is_for_own_program(Job const& job) const {
    return !needs_geant4(job.key.mode) || contains(own_.modes, job.key.mode);
  }

  /// Takes a program's abilities and its Geant4's version, and returns its build. One that cannot
  /// describe itself keeps those that it is expected to have, so that a broken build is on
  /// record as such.
  std::optional<JsonNode> ask(Path const& program, Seconds timeout, Abilities& abilities) try {
    auto const process = run_process(completed({{"info"}, ".", "", timeout}, program));
    if (!process.succeeded()) throw InputError("{}", process.describe());
    auto const info = JsonNode::parse(without_private_paths(process.output, {}), "its answer");
    if (info.find("modes")) abilities.modes = info.texts("modes");
    abilities.has_lists = info.find("physics_lists").has_value();
    abilities.choices =
        Choices{info.texts("navigators"), info.texts("precisions")}.or_else(abilities.choices);
    if (auto const version = info.optional_text("geant4")) record_.geant4 = version;
    if (auto const build = info.optional_text("geant4_build")) record_.geant4_build = build;
    return info.find("build");
  } catch (InputError const& error) {
    note("'{} info' failed ({}); trying the cases all the same", program.string(), error.what());
    abilities.choices = {};
    return std::nullopt;
  }

  Abilities own_;
  std::optional<Abilities> geant4_abilities_;  ///< Those of `shower-g4`, if it is there.
};

}  // namespace

std::unique_ptr<Engine> make_shower_sim(EngineEntry const& entry) {
  return std::make_unique<ShowerSim>(entry);
}

}  // namespace bench
