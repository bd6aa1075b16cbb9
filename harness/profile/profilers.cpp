#include "profile/profilers.hpp"

#include <unistd.h>

#include <algorithm>

#include "support/error.hpp"
#include "support/privacy.hpp"
#include "support/words.hpp"

namespace bench {
namespace {

constexpr std::int64_t counted_rounds = 2;
constexpr std::int64_t kernels_in_a_round = 10;

std::optional<Path> find_program(std::string const& name) {
  char const* const path = std::getenv("PATH");
  std::string const folders = fmt::format("{}:/usr/local/cuda/bin:/opt/rocm/bin", path ? path : "");
  for (std::string const& folder : split(folders, ':')) {
    Path const file = name.find('/') == name.npos ? Path(folder) / name : Path(name);
    if (::access(file.c_str(), X_OK) == 0 && !std::filesystem::is_directory(file))
      return std::filesystem::absolute(file);
  }
  return std::nullopt;
}

Profiler locate(std::string const& name, Words const& usual, std::string const& option,
                std::string const& given) {
  for (std::string const& program : given.empty() ? usual : Words{given}) {
    if (auto const file = find_program(program)) return {name, *file};
  }
  if (!given.empty()) throw InputError("{} {}: no program to run there", option, given);
  return {name, usual[0], fmt::format("{} is not in PATH; give it in {}", usual[0], option), true};
}

Command under(Profiler const& profiler, Words options, Command command) {
  options.insert(options.begin(), profiler.program);
  command.arguments.insert(command.arguments.begin(), options.begin(), options.end());
  return command;
}

/// The first line in which the profiler complains, which is the cause of any others.
std::string complaint(ProcessResult const& process, std::string const& otherwise) {
  if (process.ending == Ending::timed_out) return process.describe() + " (--timeout)";
  std::string const all = process.output + "\n" + process.log;
  if (all.find("ERR_NVGPUCTRPERM") != all.npos) {
    return "the driver refuses this user the counters (ERR_NVGPUCTRPERM); run as root, or have "
           "it loaded with NVreg_RestrictProfilingToAdminUsers=0";
  }
  for (std::string const& line : lines_of(all)) {
    // Of an engine that fails, its own last line says more.
    if (line.starts_with("==ERROR== ") && line.find("returned an error code") == line.npos)
      return line.substr(0, 400);
  }
  return process.succeeded() ? otherwise : process.describe();
}

/// `take` reads what the process made, and throws `InputError` if that is of no use.
ProfilerRun run_profiler(ProfilePlan const& plan, Profiler const& profiler, Command command,
                         std::function<void(ProcessResult const&)> const& take) {
  if (!profiler.absence.empty())
    return {profiler.name, profiler.is_missing ? "missing" : "skipped", profiler.absence};
  auto folders = private_folders(plan.job);
  folders.insert(folders.end(),
                 {plan.folder, command.scratch, Path(profiler.program).parent_path()});
  ProfilerRun run{profiler.name, "ok"};
  for (std::string const& word : command.arguments)
    run.command.push_back(without_private_words(word, folders));
  note("running {}", profiler.name);
  command.timeout = plan.time_left();
  try {
    take(run_process(command));
  } catch (InputError const& error) {
    run.status = "failed";
    run.reason = without_private_words(error.what(), folders);
  }
  return run;
}

Words symbols_of(std::span<KernelProfile const> kernels) {
  Words symbols;
  for (KernelProfile const& kernel : kernels) {
    if (kernel.needs && kernel.needs->symbol) symbols.push_back(*kernel.needs->symbol);
  }
  return symbols;
}

void take_counters(ProcessResult const& process, std::span<KernelProfile> kernels) {
  bool is_any = false;
  // It ends the engine once it has its launches, so its exit code says little.
  for (auto const& [name, counters] : read_counters(process.output)) {
    for (KernelProfile& kernel : kernels) {
      if (!kernel.needs || !kernel.needs->symbol || name.find(*kernel.needs->symbol) == name.npos)
        continue;
      kernel.counters = counters;
      is_any = true;
    }
  }
  if (!is_any) throw InputError("{}", complaint(process, "it profiled none of the kernels"));
}

bool is_nsys(Profiler const& profiler) {
  return !Path(profiler.program).filename().string().starts_with("rocprof");
}

}  // namespace

Profilers find_profilers(bool is_amd, std::string const& ncu, std::string const& timeline) {
  Profilers found{
      locate("Nsight Compute", {"ncu"}, "--ncu", ncu),
      locate("", is_amd ? Words{"rocprofv3", "rocprof"} : Words{"nsys"}, "--timeline", timeline)};
  found.timeline.name = is_nsys(found.timeline) ? "Nsight Systems" : "rocprof";
  if (is_amd) found.counters = {found.counters.name, "ncu", "it is for NVIDIA's cards"};
  return found;
}

Command engine_command(Job const& job, Work const& work) {
  return in_slot(
      job.engine->completed(job.engine->command(job, work), job.engine->program_for(job)),
      job.division.slots[0]);
}

Command counters_command(ProfilePlan const& plan, Profiler const& ncu,
                         std::span<KernelProfile const> kernels, std::int64_t round) {
  Words options = counter_options();
  Words const symbols = symbols_of(kernels);
  if (!symbols.empty()) {
    options.insert(options.end(), {"--kernel-name-base", "mangled", "--kernel-name",
                                   fmt::format("regex:{}", joined(symbols, "|"))});
  }
  std::int64_t const each = symbols.empty() ? kernels_in_a_round : std::ssize(symbols);
  options.insert(options.end(), {"--launch-skip", std::to_string(each * round), "--launch-count",
                                 std::to_string(each * counted_rounds), "--kill", "yes"});
  Command command = under(ncu, options, engine_command(plan.timed, plan.work));
  command.environment["LC_ALL"] = "C";
  return command;
}

Command timeline_command(ProfilePlan const& plan, Profiler const& profiler) {
  std::string const stem = plan.folder / "timeline";
  Words options = {"--hip-trace", "--roctx-trace", "-o", stem + ".csv"};
  if (is_nsys(profiler)) {
    options = {"profile",         "--trace=cuda,nvtx",      "--sample=none",
               "--cpuctxsw=none", "--force-overwrite=true", "--output=" + stem};
  } else if (Path(profiler.program).filename() != "rocprof") {
    options = {"--kernel-trace",          "--marker-trace",
               "--output-format=pftrace", "--output-directory=" + plan.folder.string(),
               "--output-file=timeline",  "--"};
  }
  Command command = under(profiler, options, engine_command(plan.job, plan.work));
  command.environment["SHOWERBENCH_RANGES"] = "1";
  return command;
}

void run_profilers(ProfilePlan const& plan, Profilers const& profilers, std::size_t top,
                   CaseProfile& profile) {
  std::span const kernels(profile.kernels.data(), std::min(top, profile.kernels.size()));
  Profiler ncu = profilers.counters;
  if (ncu.absence.empty() && symbols_of(kernels).empty())
    ncu.absence = "the engine gave no timed kernel's symbol";
  profile.profilers.push_back(
      run_profiler(plan, ncu, counters_command(plan, ncu, kernels, profile.middle_round),
                   [&](ProcessResult const& process) {
                     write_output(plan.folder / "counters.csv", process.output);
                     take_counters(process, kernels);
                   }));
  Profiler const& timeline = profilers.timeline;
  profile.profilers.push_back(run_profiler(
      plan, timeline, timeline_command(plan, timeline), [&](ProcessResult const& process) {
        // Without its importer, Nsight Systems succeeds and leaves only raw data.
        if (!process.succeeded() ||
            (is_nsys(timeline) && !std::filesystem::exists(plan.folder / "timeline.nsys-rep")))
          throw InputError("{}", complaint(process, "it wrote no report"));
      }));
}

}  // namespace bench
