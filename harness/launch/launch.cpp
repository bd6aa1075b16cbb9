#include "launch/launch.hpp"

#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <iterator>

#include "support/error.hpp"
#include "support/scratch_folder.hpp"
#include "support/words.hpp"

namespace bench {
namespace {

constexpr char launched_variable[] = "SHOWERBENCH_LAUNCHED";

/// Copies a file to a stream as it grows.
struct Relay {
  Path file;
  std::FILE* stream;
  std::size_t done = 0;

  void update() {
    // Opened anew, since a network file system need not show new bytes otherwise.
    std::ifstream input(file);
    std::string const text(std::istreambuf_iterator<char>(input.seekg(done)), {});
    done += std::fwrite(text.data(), 1, text.size(), stream);
  }
};

/// Slurm reads `%` in a file's name as a pattern.
std::string slurm_file(Path const& file) { return replaced(file.string(), "%", "%%"); }

/// A network disk shows what another node has written only after a while.
void wait_for_files(Path const& folder, std::ptrdiff_t count) {
  constexpr std::chrono::seconds patience(30);
  auto const are_there = [&] {
    return std::distance(std::filesystem::directory_iterator(folder), {}) >= count;
  };
  if (are_there()) return;
  for (auto const end = Clock::now() + patience; !are_there() && Clock::now() < end;)
    pause_for(Seconds(0.2));
  pause_for(Seconds(0.5));  // For the rest of their text.
}

int run_in_slurm(std::string const& script, Path const& work_folder) {
  ScratchFolder const folder(work_folder / "jobs");
  std::string const name = folder.path().filename();
  Relay output{folder.path() / "output", stdout};
  Relay log{folder.path() / "log", stderr};
  note("submitting the job {} to Slurm", name);
  Clock::time_point next_look;
  ProcessResult const sbatch = run_process(
      {.arguments = {"sbatch", "--wait", "--parsable", "--job-name=" + name,
                     "--output=" + slurm_file(output.file), "--error=" + slurm_file(log.file)},
       .input = script,
       .timeout = no_timeout,
       .undo = {"scancel", "--name=" + name, fmt::format("--user={}", ::getuid())}},
      [&] {
        if (Clock::now() < next_look) return;
        next_look = Clock::now() + std::chrono::seconds(1);
        log.update();
      });
  std::string const id = sbatch.output.substr(0, sbatch.output.find_first_of(";\n"));
  if (id.empty()) throw InputError("sbatch did not take the job ({})", sbatch.describe());
  wait_for_files(folder.path(), 2);
  log.update();
  output.update();
  if (!std::filesystem::exists(log.file)) {
    throw std::runtime_error(fmt::format(
        "job {} left no log: it was cancelled in the queue, or its node cannot write to {}", id,
        work_folder.string()));
  }
  if (sbatch.ending == Ending::exited && sbatch.code <= 2) return sbatch.code;
  throw std::runtime_error(fmt::format("job {} ended with {}", id, sbatch.describe()));
}

}  // namespace

bool is_launched() { return std::getenv(launched_variable) != nullptr; }

bool Launch::is_needed() const {
  return !is_launched() && (launcher == Launcher::slurm || !system.site.modules.empty());
}

std::string Launch::script() const {
  Site const& site = system.site;
  // It takes a login shell to define `module`.
  std::string text = site.modules.empty() ? "#!/bin/bash\n" : "#!/bin/bash -l\n";
  if (launcher == Launcher::slurm) {
    text += fmt::format("#SBATCH --nodes={0} --ntasks={0} --cpus-per-task={1} --no-requeue\n",
                        nodes, system.hardware.cores);
    for (std::string const& option : site.slurm_options) {
      auto const value = option.find('=') + 1;
      text += value == 0 ? fmt::format("#SBATCH \"{}\"\n", option)
                         : fmt::format("#SBATCH {}\"{}\"\n", option.substr(0, value),
                                       option.substr(value));
    }
  }
  for (std::string const& module : site.modules) {
    text += fmt::format("module load {} >&2 || exit 2\n", shell_word(module));
  }
  for (auto const& [name, value] : site.environment) {
    text += fmt::format("export {}={}\n", name, shell_word(value));
  }
  text += fmt::format("export {}=1\ncd {} || exit 2\nexec", launched_variable,
                      shell_word(std::filesystem::current_path().string()));
  for (std::string const& word : command) text += fmt::format(" {}", shell_word(word));
  return text + "\n";
}

int Launch::run(Path const& work_folder) const {
  catch_interrupts();
  if (launcher == Launcher::slurm) return run_in_slurm(script(), work_folder);
  ProcessResult const shell = run_process({.arguments = {"bash", "-l", "-c", script()},
                                           .timeout = no_timeout,
                                           .streams = Streams::shared});
  if (shell.ending == Ending::exited && shell.code <= 2) return shell.code;
  throw std::runtime_error("the job script ended with " + shell.describe());
}

Launcher usual_launcher(System const& system) {
  return std::getenv("SLURM_JOB_ID") ? Launcher::local : system.site.launcher;
}

}  // namespace bench
