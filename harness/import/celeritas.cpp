#include "import/celeritas.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <variant>

#include "engines/celer_sim.hpp"
#include "engines/execute.hpp"
#include "support/error.hpp"
#include "support/privacy.hpp"

namespace bench {
namespace {

/// One of the copies of a case that ran at once.
using Instance = std::variant<Sample, Failure>;

/// What is known of a case, from either kind of file.
struct Recorded {
  Case key;
  std::vector<Instance> instances{};
  std::int64_t per_event = 1;
  std::int64_t events = 1;  ///< The suite gives an instance one for each of its cores.
  std::optional<std::string> version{};
  Json input{};
};

JsonNode load(Path const& file) {
  return JsonNode::parse(read_unzipped(file, 256 * mebibyte), file.string());
}

bool is_json_file(Path const& file) {
  return (file.extension() == ".gz" ? file.stem() : file).extension() == ".json";
}

Case read_name(JsonNode const& triple) {
  auto const parts = triple.elements();
  auto const can_name_file = [](JsonNode const& part) { return is_file_name(part.text()); };
  if (parts.size() != 3 || !std::ranges::all_of(parts, can_name_file)) {
    triple.fail("expected the names of a problem, a geometry and an arch");
  }
  std::string const mode = parts[2].text();
  return {parts[0].text(), mode, mode.ends_with("g4") ? "celer-g4" : "celer-sim", parts[1].text()};
}

std::optional<std::string> read_version(std::optional<JsonNode> system) {
  if (system && system->value().is_array()) {
    system = system->value().empty() ? std::nullopt : std::optional(system->elements().front());
  }
  auto version =
      system && system->value().is_object() ? system->optional_text("version") : std::nullopt;
  if (version && version->starts_with('v')) version->erase(0, 1);
  return version;
}

/// `record` may have the lines that the program printed.
Failure failure_of(JsonNode const& record, std::optional<std::string> cause) {
  Words lines = record.texts("stdout");
  for (std::string& line : record.texts("stderr")) lines.push_back(std::move(line));
  std::erase(lines, "");
  if (!cause) cause = lines.empty() ? "it failed, and left no message" : lines.back();
  std::string log = without_folders(fmt::format("{}\n", joined(lines, "\n")));
  log.erase(0, log.size() - std::min<std::size_t>(log.size(), 16384));
  return {lacks_memory(*cause + log) ? Status::out_of_memory : Status::failed,
          without_folders(*cause), FailedProcess{{}, std::nullopt, log}};
}

Instance read_summarised(JsonNode const& node, Recorded& recorded) try {
  if (auto const failure = node.find("failure")) {
    if (failure->is_text()) return Failure{Status::failed, without_folders(failure->text())};
    bool const has_lines = failure->find("stderr") || failure->find("stdout");
    return failure_of(*failure, has_lines && !failure->find("what")
                                    ? std::nullopt
                                    : std::optional(describe_celeritas_exception(*failure)));
  }
  if (auto const left = node.optional_count("unconverged"); left > 0) {
    return Failure{Status::failed, fmt::format("{} tracks were left unfinished", *left)};
  }
  Sample sample;
  sample.primaries = node["num_primaries"].integer(1);
  sample.transport_seconds = node["total_time"].positive_number();
  sample.setup_seconds = node.optional_number("setup_time");
  sample.wall_seconds = sample.transport_seconds + sample.setup_seconds.value_or(0);
  if (auto const actions = node.find("action_times"); actions && !actions->value().empty()) {
    sample.actions.emplace();
    for (auto const& [name, time] : actions->members()) {
      if (!time.value().is_null()) (*sample.actions)[name] = time.number();
    }
  }
  recorded.events = node["num_events"].integer(1, std::min<std::int64_t>(sample.primaries, 65536));
  recorded.per_event = sample.primaries / recorded.events;
  return sample;
} catch (InputError const& error) {
  return Failure{Status::failed, without_folders(error.what())};
}

Instance read_raw(JsonNode const& output, Recorded& recorded) {
  auto const result = output.find("result");
  if (!result) return failure_of(output, std::nullopt);
  if (auto const exception = result->find("exception")) {
    return failure_of(output, describe_celeritas_exception(*exception));
  }
  JsonNode const beam = celer_sim_beam(output);
  recorded.events = beam["num_events"].integer(1, 65536);
  recorded.per_event = beam["primaries_per_event"].integer(1);
  try {
    return read_celer_sim(output);
  } catch (InputError const& error) {
    return failure_of(output, error.what());
  }
}

class Reader {
 public:
  void read_summaries(Path const& file) {
    for (auto const& [name, node] : load(file).members()) {
      try {
        Recorded recorded{.key = read_name(node["name"]),
                          .version = read_version(node.find("system")),
                          .input = node.find("input")};
        for (JsonNode const& each : node["result"].elements()) {
          recorded.instances.push_back(read_summarised(each, recorded));
        }
        cases_.emplace(recorded.key.name(), recorded);
      } catch (InputError const& error) {
        damage_.push_back(fmt::format("{}; passing over that case", error.what()));
      }
    }
  }

  /// A case's folder has a file for each instance. They alone name the GPU.
  void read_outputs(Path const& folder) {
    std::optional<Recorded> recorded;
    for (Path const& file : entries_in(folder)) {
      if (!is_json_file(file) ||
          !std::isdigit(static_cast<unsigned char>(file.filename().string()[0])))
        continue;
      try {
        JsonNode const output = load(file);
        auto const system = output.find("system");
        if (auto const device = system ? system->find("device") : std::nullopt) {
          gpu_ = {(*device)["name"].text(), device->optional_count("total_global_mem")};
        }
        Case const key = read_name(output["input"]["_name"]);
        if (cases_.contains(key.name())) return;
        if (!recorded)
          recorded = {.key = key,
                      .version = read_version(system ? system->find("build") : std::nullopt)};
        recorded->instances.push_back(read_raw(output, *recorded));
      } catch (InputError const& error) {
        damage_.push_back(fmt::format("{}; passing over that file", error.what()));
      }
    }
    if (recorded) cases_.emplace(recorded->key.name(), *recorded);
  }

  /// It lists the cases of the newest run. One that left no result has failed, and the results of
  /// any other are stale.
  void read_index(Path const& file) try {
    std::set<std::string> listed;
    for (JsonNode const& entry : load(file).elements()) {
      auto const pair = entry.elements();
      if (pair.size() != 2) entry.fail("expected a key and a name");
      Case const key = read_name(pair[1]);
      cases_.emplace(key.name(), Recorded{key});
      listed.insert(key.name());
    }
    std::erase_if(cases_, [&](auto const& each) { return !listed.contains(each.first); });
  } catch (InputError const& error) {
    damage_.push_back(fmt::format("{}; passing over the rest of that file", error.what()));
  }

  ImportedRun finish(Path const& folder, MachineHints const& hints) const {
    if (cases_.empty() && !damage_.empty()) throw InputError("{}", damage_.front());
    if (cases_.empty()) {
      throw InputError(
          "{}: no summaries.json and no CASE/0.json there; give the folder of one machine",
          folder.string());
    }
    ImportedRun run{{}, {}, damage_};
    std::size_t instances = 1;
    int cores = 1;
    bool has_gpu = false;
    std::vector<std::string> modes;
    for (auto const& [name, recorded] : cases_) {
      instances = std::max(instances, recorded.instances.size());
      cores = std::max<int>(cores, recorded.events);
      has_gpu = has_gpu || recorded.key.mode.starts_with("gpu");
      if (!contains(modes, recorded.key.mode)) modes.push_back(recorded.key.mode);
      add_engine(recorded, run.header.engines);
    }
    cores = hints.cores.value_or(cores);
    for (auto const& [name, recorded] : cases_) run.cases.push_back(result_of(recorded, cores));

    Gpu const gpu = hints.gpu.empty() ? gpu_ : Gpu{hints.gpu, std::nullopt};
    RunHeader& header = run.header;
    header.detected = {hints.cpu.empty() ? "unknown" : hints.cpu,
                       static_cast<int>(std::min<std::size_t>(cores * instances, 65536)),
                       std::vector<Gpu>(has_gpu ? instances : 0, gpu)};
    header.system = make_system(
        hints.name.empty() ? std::filesystem::canonical(folder).filename().string() : hints.name,
        header.detected);
    header.system.modes = modes;
    header.suite = "celeritas";
    header.imported = "celeritas";
    // Its work is fixed, not its time. The time must only be the same in every such run.
    header.effort = {1, 1};
    return run;
  }

 private:
  static void add_engine(Recorded const& recorded, std::vector<EngineRecord>& engines) {
    std::string const& name = recorded.key.engine;
    auto engine = std::ranges::find(engines, name, &EngineRecord::name);
    if (engine == engines.end()) engine = engines.insert(engine, {name, name, std::nullopt});
    if (engine->build || !recorded.version) return;
    engine->build = JsonNode::parse(json_text({{"version", recorded.version}}), name);
  }

  static CaseResult result_of(Recorded const& recorded, int cores) {
    CaseResult result;
    result.key = recorded.key;
    result.per_event = recorded.per_event;
    result.input_sha256 = sha256(Json{recorded.input, recorded.events, recorded.per_event}.dump());
    std::vector<Failure> failures;
    for (Instance const& instance : recorded.instances) {
      if (auto const* const sample = std::get_if<Sample>(&instance)) {
        Sample& kept = result.repeats.emplace_back(*sample);
        kept.threads =
            result.key.mode.starts_with("gpu") && result.key.engine == "celer-sim" ? 1 : cores;
      } else {
        failures.push_back(std::get<Failure>(instance));
      }
    }
    if (recorded.instances.empty()) failures.push_back({Status::failed, "it left no result"});
    result.instances = std::max<std::size_t>(result.repeats.size(), 1);
    if (failures.empty()) return result;
    result.message = failures.front().message;
    result.failed_process = failures.front().process;
    if (result.failed_process) result.failed_process->command = {result.key.engine, "-"};
    if (result.repeats.empty()) {
      result.status = failures.front().status;
    } else {
      result.message = fmt::format("{} of {} instances failed, and are left out: {}",
                                   failures.size(), recorded.instances.size(), *result.message);
    }
    return result;
  }

  std::map<std::string, Recorded> cases_;
  std::vector<std::string> damage_;
  Gpu gpu_{"unknown GPU", std::nullopt};
};

}  // namespace

ImportedRun read_celeritas_results(Path const& folder, MachineHints const& hints) {
  Reader reader;
  auto const entries = entries_in(folder);
  for (char const* name : {"summaries.json", "summaries.json.gz"}) {
    if (contains(entries, folder / name)) reader.read_summaries(folder / name);
  }
  reader.read_outputs(folder);
  for (Path const& entry : entries) reader.read_outputs(entry);
  for (char const* name : {"index.json", "index.json.gz"}) {
    if (contains(entries, folder / name)) reader.read_index(folder / name);
  }
  return reader.finish(folder, hints);
}

}  // namespace bench
