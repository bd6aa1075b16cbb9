#include "launch/source_tree.hpp"

#include <algorithm>
#include <cstdlib>

#include "catalog/detect.hpp"
#include "engines/shower_sim.hpp"
#include "runner/turn.hpp"
#include "support/error.hpp"
#include "support/words.hpp"

namespace bench {
namespace {

/// Returns the output without its last line end. Throws `InputError` if git fails.
std::string git(Path const& folder, Words words) {
  std::string const verb = words.front();
  words.insert(words.begin(), {"git", "-C", folder});
  ProcessResult const process = run_process({words});
  if (!process.succeeded())
    throw InputError("{}: git {}: {}", folder.string(), verb, process.describe());
  return process.output.substr(0, process.output.find_last_not_of('\n') + 1);
}

}  // namespace

Recipe Recipe::from_options(std::vector<std::string> const& lines, std::string const& program,
                            Words const& modes) {
  bool const for_gpu = std::ranges::any_of(modes, needs_gpu);
  // Only a build that has found Geant4 has a target for shower-g4.
  std::string const target = std::ranges::any_of(modes, needs_geant4) ? "all" : "shower-sim";
  Recipe recipe{{}, "build/bin/shower-sim"};
  for (std::string const& line : lines) recipe.commands.push_back(split_command(line, "--build"));
  if (lines.empty()) {
    std::string const folder = for_gpu ? "build-showerbench-gpu" : "build-showerbench";
    char const* const generator = std::getenv("CMAKE_GENERATOR");
    char const* const jobs = std::getenv("CMAKE_BUILD_PARALLEL_LEVEL");
    recipe = {
        {{"cmake", "-S", ".", "-B", folder, "-G", generator ? generator : "Ninja",
          "-DSHOWERBENCH_TESTS=OFF", for_gpu ? "-DSHOWERBENCH_CUDA=ON" : "-DSHOWERBENCH_CUDA=OFF"},
         {"cmake", "--build", folder, "--target", target, "--parallel",
          jobs ? jobs : std::to_string(detect_hardware().cores)}},
        Path(folder) / "bin/shower-sim"};
  }
  if (!program.empty()) recipe.program = program;
  return recipe;
}

Path Recipe::build(Path const& tree) const {
  char const* const given = std::getenv("PATH");
  // NVIDIA's packages leave nvcc off the path.
  std::string const path = std::string(given ? given : "/usr/bin:/bin") + ":/usr/local/cuda/bin";
  for (Words const& words : commands) {
    ProcessResult const process = run_process({.arguments = words,
                                               .folder = tree,
                                               .timeout = std::chrono::hours(4),
                                               .environment = {{"PATH", path}},
                                               .streams = Streams::merged});
    if (process.succeeded()) continue;
    throw BuildFailure(
        fmt::format("the build failed at '{}' ({})", joined(words, " "), process.describe()),
        process.log);
  }
  if (std::filesystem::is_regular_file(tree / program)) return tree / program;
  throw BuildFailure(fmt::format("the build made no {}; see --program", program.string()), "");
}

SourceTree::SourceTree(Path const& repository, Path const& work_folder)
    : repository_(git(repository, {"rev-parse", "--show-toplevel"})),
      folder_(std::filesystem::absolute(work_folder) / "bisect" /
              sha256(repository_.string()).substr(0, 12)),
      lock_(wait_for_lock(folder_, "another bisect or gate of this repository")) {
  std::filesystem::remove_all(folder_ / "programs");
}

std::pair<std::string, std::string> SourceTree::ends_of(std::string const& range,
                                                        char const* form) const {
  auto const dots = range.find("..");
  if (dots == range.npos || dots == 0)
    throw InputError("{}: expected a range of commits, as {}", range, form);
  auto const resolve = [&](std::string const& name) {
    try {
      return git(repository_, {"rev-parse", "--verify", "--end-of-options", name + "^{commit}"});
    } catch (InputError const&) {
      throw InputError("{}: it has no commit '{}'", repository_.string(), name);
    }
  };
  std::string const last = range.substr(std::min(range.find_first_not_of('.', dots), range.size()));
  return {resolve(range.substr(0, dots)), resolve(last.empty() ? "HEAD" : last)};
}

std::pair<std::string, std::string> SourceTree::branch(std::string const& range) const {
  auto const [base, head] = ends_of(range, "BASE..HEAD");
  std::string fork;
  try {
    fork = git(repository_, {"merge-base", base, head});
  } catch (InputError const&) {
    throw InputError("{}: the two have no commit in common; fetch the whole history", range);
  }
  if (fork == head && base != head) throw InputError("{}: BASE must come before HEAD", range);
  return {fork, head};
}

Words SourceTree::trailers(std::string const& key, std::string const& base,
                           std::string const& head) const {
  return lines_of(
      git(repository_, {"log", fmt::format("--format=%(trailers:key={},valueonly,unfold)", key),
                        base + ".." + head}));
}

std::vector<std::string> SourceTree::commits(std::string const& range) const {
  auto const [good, bad] = ends_of(range, "GOOD..BAD");
  if (good == bad || git(repository_, {"merge-base", good, bad}) != good) {
    throw InputError("{}: the good commit must come before the bad one", range);
  }
  Words all = lines_of(git(repository_, {"rev-list", "--first-parent", "--ancestry-path",
                                         "--reverse", good + ".." + bad}));
  all.insert(all.begin(), good);
  if (all.back() != bad) all.push_back(bad);
  return all;
}

std::string SourceTree::subject(std::string const& commit) const {
  return git(repository_, {"log", "-1", "--format=%s", commit});
}

Path SourceTree::build_in(std::string const& clone, std::string const& commit,
                          Recipe const& recipe) const {
  Path const source = folder_ / clone;
  if (cloned_.insert(clone).second) {
    // Its build folder is kept, but not a clone that a kill may have left locked or half made.
    std::filesystem::remove_all(source / ".git");
    std::filesystem::remove_all(folder_ / "clone");
    std::filesystem::create_directories(source);
    git(folder_, {"clone", "--quiet", "--shared", "--no-checkout", "--", repository_, "clone"});
    std::filesystem::rename(folder_ / "clone/.git", source / ".git");
    // Files that are as they should be then keep their dates, and need not be compiled again.
    git(source, {"reset", "--quiet", commit});
  }
  git(source, {"checkout", "--quiet", "--force", "--detach", commit});
  // What another commit has left must not pass for this one's source.
  git(source, {"clean", "--quiet", "--force", "-d", "--exclude=/build*/"});
  recipe.build(source);
  return source;
}

Path SourceTree::build(std::string const& commit, Recipe const& recipe) const {
  Path const copy = folder_ / "programs" / commit / recipe.program.filename();
  std::filesystem::create_directories(copy.parent_path());
  Path const program = build_in("source", commit, recipe) / recipe.program;
  constexpr auto replace = std::filesystem::copy_options::overwrite_existing;
  std::filesystem::copy_file(program, copy, replace);
  if (Path const geant4 = geant4_program_beside(program); std::filesystem::exists(geant4)) {
    std::filesystem::copy_file(geant4, geant4_program_beside(copy), replace);
  }
  return copy;
}

}  // namespace bench
