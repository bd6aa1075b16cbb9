#include "engines/shower_sim.hpp"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <nlohmann/json.hpp>

#include "support/error.hpp"
#include "support/privacy.hpp"

namespace bench {
namespace {

std::string input_text(Job const& job, std::int64_t primaries) {
  Json input = job.problem.input.value();
  // The engine starts in the problem's folder.
  input["geometry"] = job.problem.outside ? job.geometry.file->string() : job.problem.geometry;
  // Events of one primary allow any amount of work: a whole event is too long for a few cores.
  input["primaries"]["per_event"] = 1;
  input["primaries"]["events"] = primaries;
  input["run"] = {
      {"mode", job.key.mode}, {"navigator", job.key.navigator}, {"precision", job.key.precision}};
  // In the other modes the engine knows best how many cores to keep for feeding the GPU.
  if (job.key.mode == cpu_mode) input["run"]["threads"] = job.cores;
  return json_text(input);
}

std::string last_line(std::string_view log) {
  constexpr std::size_t max_length = 400;
  log = log.substr(0, log.find_last_not_of(" \r\n") + 1);
  return std::string(log.substr(log.find_last_of("\r\n") + 1, max_length));
}

/// What went wrong, if the process did not end well.
std::optional<Failure> diagnose(ProcessResult const& process) {
  auto const failure = [](Status status, std::string message) {
    return Failure{status, std::move(message), std::nullopt};
  };
  if (process.ending == Ending::timed_out) {
    return failure(Status::timeout, "still running when the time ran out");
  }
  if (process.ending == Ending::too_much_output) {
    return failure(Status::failed,
                   fmt::format("printed more than {} MiB", max_process_output / mebibyte));
  }
  bool const signalled = process.ending == Ending::signalled;
  if (!signalled && process.code == 0) return std::nullopt;
  if (signalled && process.code == SIGKILL) {
    return failure(Status::out_of_memory, "killed by SIGKILL, as when the host's memory runs out");
  }
  std::string message = signalled
                            ? fmt::format("signal {} ({})", process.code, ::strsignal(process.code))
                            : fmt::format("exit code {}", process.code);
  if (auto const line = last_line(process.log); !line.empty()) message += ": " + line;
  bool const lacks_memory = process.log.find("out of memory") != std::string::npos ||
                            process.log.find("std::bad_alloc") != std::string::npos;
  return failure(lacks_memory ? Status::out_of_memory : Status::failed, message);
}

/// Throws `InputError` if the result is not that of the work asked for.
Sample read_sample(JsonNode const& result, std::int64_t primaries, Seconds wall) {
  if (result["primaries"].integer(0) != primaries) {
    result["primaries"].fail(fmt::format("expected the {} that were asked for", primaries));
  }
  JsonNode const time = result["time"];
  Sample sample;
  sample.primaries = primaries;
  sample.transport_seconds = time["transport"].positive_number();
  sample.setup_seconds = time.optional_number("setup");
  sample.wall_seconds = wall.count();
  sample.digest = result["digest"].text();
  sample.threads = result["input"]["run"].optional_count("threads");
  sample.actions = read_actions(time);
  if (auto const memory = result.find("memory")) {
    sample.host_peak_bytes = memory->optional_count("host_peak_bytes");
    sample.device_peak_bytes = memory->optional_count("device_peak_bytes");
  }
  return sample;
}

}  // namespace

ShowerSim::ShowerSim(Path const& program, Seconds timeout)
    : program_(std::filesystem::absolute(program)) {
  if (::access(program_.c_str(), X_OK) != 0 || std::filesystem::is_directory(program_)) {
    throw InputError("{}: no program to run there; build it, or give --engine", program.string());
  }
  constexpr Seconds longest_wait{30};
  auto const process = run_process({{program_, "info"}, ".", "", std::min(timeout, longest_wait)});
  try {
    if (auto const failure = diagnose(process)) throw InputError("{}", failure->message);
    auto const info = JsonNode::parse(without_private_paths(process.output, {}), "its answer");
    std::vector<std::string> modes;
    for (JsonNode const& mode : info["modes"].elements()) modes.push_back(mode.text());
    modes_ = modes;
    build_ = info.find("build");
  } catch (InputError const& error) {
    note("'{} info' failed ({}); trying the cases all the same", program.string(), error.what());
  }
}

bool ShowerSim::supports(Case const& key) const { return std::ranges::count(modes_, key.mode) > 0; }

Outcome ShowerSim::run(Job const& job, std::int64_t primaries, Seconds timeout) const {
  std::string const input = input_text(job, primaries);
  auto process = run_process({{program_, "run", "-"}, job.problem.folder, input, timeout});

  std::vector<Path> folders = {job.problem.folder, program_.parent_path()};
  if (job.problem.outside) folders.push_back(job.geometry.file->parent_path());
  process.output = without_private_paths(std::move(process.output), folders);
  process.log = without_private_paths(std::move(process.log), folders);

  auto failure = diagnose(process);
  if (!failure) {
    try {
      JsonNode const result = JsonNode::parse(process.output, "the engine's result");
      return Success{read_sample(result, primaries, process.wall), result};
    } catch (InputError const& error) {
      failure = Failure{Status::failed, error.what(), std::nullopt};
    }
  }
  failure->process = {{program_.filename(), "run", "-"},
                      JsonNode::parse(without_private_paths(input, folders), "the engine's input"),
                      process.log};
  return *failure;
}

}  // namespace bench
