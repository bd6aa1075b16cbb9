#include "engines/execute.hpp"

#include <csignal>
#include <nlohmann/json.hpp>

#include "engines/ranks.hpp"
#include "support/error.hpp"
#include "support/privacy.hpp"

namespace bench {
namespace {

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
  FailedProcess failed{{}, std::nullopt, without_private_words(process.log, folders)};
  for (std::string const& word : command.arguments) {
    failed.command.push_back(without_private_words(word, folders));
  }
  if (!command.input.empty()) {
    failed.input = JsonNode::parse(without_private_paths(command.input, folders), "the input");
  }
  return failed;
}

}  // namespace

double Success::seconds() const {
  double sum = 0;
  for (Sample const& sample : samples) sum += sample.transport_seconds;
  return sum / samples.size();
}

Outcome execute(Job const& job, Work const& work, Seconds timeout,
                std::function<void()> const& meanwhile) {
  Engine const& engine = *job.engine;
  Command common = engine.completed(engine.command(job, work), engine.program_for(job));
  common.timeout = timeout;
  common.arguments.insert(common.arguments.begin(), job.launcher.begin(), job.launcher.end());
  std::vector<Command> commands;
  for (Slot const& slot : job.division.slots) commands.push_back(in_slot(common, slot));
  auto processes = run_processes(commands, meanwhile);

  auto const folders = private_folders(job);
  auto const fail = [&](ProcessResult const& process, Failure failure) {
    failure.message = without_private_words(failure.message, folders);
    if (failure.status == Status::unsupported) return failure;
    if (processes.size() > 1) {
      failure.message =
          fmt::format("instance {}: {}", &process - processes.data(), failure.message);
    }
    failure.process = evidence(common, process, folders);
    return failure;
  };
  for (ProcessResult const& process : processes) {
    if (process.succeeded() || process.ending == Ending::abandoned) continue;
    return fail(process, diagnose(process, job));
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
      return fail(process, {Status::failed, error.what()});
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
