#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "runner/turn.hpp"
#include "support/table.hpp"
#include "tasks/builds.hpp"
#include "tasks/examination.hpp"
#include "verdicts/bisection.hpp"

namespace bench {
namespace {

void print_culprits(SourceTree const& tree, std::span<std::string const> culprits, Case const& key,
                    std::optional<Symptom> const& symptom, bool json) {
  if (json) {
    Json all = {{"case", key.name()},
                {"aspect", symptom ? Json(symptom->aspect) : Json()},
                {"message", symptom ? Json(symptom->description) : Json()},
                {"commit", culprits.size() == 1 ? Json(culprits[0]) : Json()},
                {"candidates", std::vector(culprits.begin(), culprits.end())}};
    write_ratio(all, symptom ? symptom->ratio : std::nullopt);
    fmt::print("{}", document_text(all));
  } else if (symptom) {
    fmt::print("{}: {}{}\n", key.name(), symptom->description,
               symptom->ratio ? "; the ratio over the range is " + describe(*symptom->ratio) : "");
    fmt::print("{}\n", culprits.size() == 1
                           ? "The first bad commit is"
                           : "Some commits could not be tried. The first bad one is among");
    for (std::string const& commit : culprits) fmt::print("{} {}\n", commit, tree.subject(commit));
  } else {
    fmt::print("{}: no change was found between the ends of the range\n", key.name());
  }
}

}  // namespace

int bisect_command(BisectOptions const& options) {
  Workbench bench(options);
  auto const choose_job = [&] {
    Job chosen = bench.job(bench.one_case(options.catalog.selection, "bisect"));
    if (chosen.geometry.file) return chosen;
    throw InputError("{}: {}", chosen.key.name(), chosen.geometry.message);
  };
  // Any other engine has no cases until it is built.
  Words const modes = bench.simulates_showers() ? Words{choose_job().key.mode} : Words();
  if (Launch const launch = bench.launch(options); launch.is_needed())
    return launch.run(options.work);

  catch_interrupts();
  Builds builds(bench, options.build, options, modes);
  SourceTree const& tree = builds.tree();
  auto const commits = tree.commits(options.range);
  Descriptor const turn = wait_for_turn();

  try {
    builds.use(commits.front());
    Job const job = choose_job();
    auto const job_at = [&](std::string const& commit) {
      return with_engine(job, builds.other(commit));
    };
    Examination examination(job, job_at(commits.back()), options);
    auto const symptom = examination.find(options.aspect);
    if (!symptom) {
      print_culprits(tree, {}, job.key, symptom, options.json);
      return exit_failure;
    }
    note("{}: {}; searching {}", job.key.name(), symptom->description,
         format_count(commits.size() - 1, "commit"));
    auto const [first, last] =
        bisect(commits.size(), [&](std::size_t index) -> std::optional<bool> {
          try {
            bool const is_bad = symptom->is_bad(job_at(commits[index]));
            note("{:.12} is {}", commits[index], is_bad ? "bad" : "good");
            return is_bad;
          } catch (BuildFailure const& failure) {
            note("passing over {:.12}: {}", commits[index], failure.what());
          } catch (InputError const& error) {
            note("passing over {:.12}: {}", commits[index], error.what());
          } catch (Failure const& failure) {
            note("passing over {:.12}: {}", commits[index], failure.message);
          }
          return std::nullopt;
        });
    print_culprits(tree, std::span(commits).subspan(first, last - first + 1), job.key, symptom,
                   options.json);
    return first == last ? exit_success : exit_failure;
  } catch (BuildFailure const& failure) {
    fmt::print(stderr, "{}", failure.log);
    throw;
  } catch (Failure const& failure) {
    throw std::runtime_error("an end of the range cannot be measured: " + failure.message);
  }
}

}  // namespace bench
