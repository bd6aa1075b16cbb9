#include "engines/execute.hpp"

#include <csignal>

#include "support/error.hpp"
#include "support/privacy.hpp"

namespace bench {
namespace {

/// Why `mpirun` or `srun` failed. They bury the cause in text of their own, which names hosts; the
/// message has none. It is `unsupported` if MPI cannot be used here at all.
Failure diagnose_ranks(ProcessResult const& process, std::string const& launcher) {
  std::string const& log = process.log;
  auto const line_from = [&](std::string_view words) {
    std::size_t const start = std::min(log.find(words), log.size());
    return log.substr(start, std::min<std::size_t>(log.find('\n', start) - start, 400));
  };
  if (process.ending != Ending::exited) {
    ProcessResult const bare{process.ending, process.code, "", ""};
    return {process.ending == Ending::timed_out ? Status::timeout : Status::failed,
            bare.describe()};
  }
  if (process.code == 127 && log.starts_with(launcher + ": No such file")) {
    return {Status::unsupported, "there is no " + launcher + "; install MPI, or give --mpirun"};
  }
  if (!line_from("attempt to run as root").empty()) {
    return {Status::unsupported,
            "Open MPI refuses to run as the superuser; see docs/guides/scale.md"};
  }
  if (auto const line = line_from("MPI is not available"); !line.empty()) {
    return {Status::unsupported, line};
  }
  if (auto const line = line_from("shower-sim: rank "); !line.empty()) {
    return {lacks_memory(line) ? Status::out_of_memory : Status::failed, line};
  }
  // As a shell does, both give 128 and the number of the signal that ended a rank.
  if (process.code > 128 && process.code <= 128 + 64) {
    ProcessResult const rank{Ending::signalled, process.code - 128, "", ""};
    return {Status::failed, "a rank was ended by " + rank.describe()};
  }
  return {Status::failed, fmt::format("{} ended with exit code {}", launcher, process.code)};
}

Failure diagnose(ProcessResult const& process, Job const& job) {
  Engine const& engine = *job.engine;
  if (engine.has_declined(job, process)) return {Status::unsupported, process.describe()};
  if (job.ranks > 0) return diagnose_ranks(process, job.launcher.front());
  if (process.ending == Ending::timed_out) return {Status::timeout, process.describe()};
  if (process.ending == Ending::signalled && process.code == SIGKILL) {
    return {Status::out_of_memory, "killed by SIGKILL, as when the host's memory runs out"};
  }
  std::string const message = engine.cause(process.output).value_or(process.describe());
  return {lacks_memory(process.log + message) ? Status::out_of_memory : Status::failed, message};
}

FailedProcess evidence(Command const& command, ProcessResult const& process,
                       std::vector<Path> const& folders) {
  auto const hidden = [&](std::string const& text) { return without_private_words(text, folders); };
  FailedProcess failed{list_of(command.arguments, hidden), std::nullopt, hidden(process.log)};
  if (!command.input.empty()) {
    failed.input = JsonNode::parse(without_private_paths(command.input, folders), "the input");
  }
  return failed;
}

}  // namespace

Success execute(Job const& job, Work const& work, Seconds timeout,
                std::function<void()> const& meanwhile) {
  Engine const& engine = *job.engine;
  auto folders = private_folders(job);
  std::vector<Command> commands;
  for (Slot const& slot : job.division.slots) {
    Command command = engine.completed(engine.command(job, work), engine.program_for(job));
    command.timeout = timeout;
    command.arguments.insert(command.arguments.begin(), job.launcher.begin(), job.launcher.end());
    folders.push_back(command.scratch);
    commands.push_back(in_slot(command, slot));
  }
  auto processes = run_processes(commands, meanwhile);

  auto const fail = [&](ProcessResult const& process, Failure failure) {
    failure.message = without_private_words(failure.message, folders);
    if (failure.status == Status::unsupported) return failure;
    if (processes.size() > 1) {
      failure.message =
          fmt::format("instance {}: {}", &process - processes.data(), failure.message);
    }
    failure.process = evidence(commands[&process - processes.data()], process, folders);
    return failure;
  };
  for (ProcessResult const& process : processes) {
    if (process.succeeded() || process.ending == Ending::abandoned) continue;
    throw fail(process, diagnose(process, job));
  }
  std::optional<Success> success;
  for (ProcessResult& process : processes) {
    try {
      for (std::string* const text : {&process.output, &process.side_output})
        *text = without_private_paths(*text, folders);
      Reading reading = engine.read(job, work, process);
      reading.sample.wall_seconds = process.wall.count();
      if (!success) success = {{}, reading.result};
      success->samples.push_back(reading.sample);
    } catch (InputError const& error) {
      throw fail(process, {Status::failed, error.what()});
    }
  }
  return *success;
}

Command in_slot(Command command, Slot const& slot) {
  command.cpus = slot.cpus;
  for (auto const& [name, value] : slot.environment) {
    if (!slot.yields || !command.environment.contains(name)) command.environment[name] = value;
  }
  return command;
}

std::vector<Path> private_folders(Job const& job) {
  std::vector<Path> folders = {job.problem.folder, job.engine->entry().program.parent_path()};
  if (job.problem.outside) folders.push_back(job.geometry.file->parent_path());
  if (job.geometry.event_file) folders.push_back(job.geometry.event_file->parent_path());
  return folders;
}

std::optional<Failure> find_obstacle(Job const& job) {
  if (!job.geometry.file) return Failure{Status::missing, job.geometry.message};
  if (auto const reason = job.engine->limitation(job)) return Failure{Status::unsupported, *reason};
  return std::nullopt;
}

bool lacks_memory(std::string_view messages) {
  return messages.find("out of memory") != messages.npos ||
         messages.find("std::bad_alloc") != messages.npos;
}

}  // namespace bench
