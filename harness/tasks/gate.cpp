#include "tasks/gate.hpp"

#include "gate/comment.hpp"
#include "gate/comparison.hpp"
#include "runner/instructions.hpp"
#include "runner/turn.hpp"
#include "support/countdown.hpp"
#include "support/error.hpp"
#include "tasks/builds.hpp"

namespace bench {

std::vector<Case> gate_cases(Workbench& bench, Selection selection) {
  if (!selection.suite && selection.filters.empty() && bench.simulates_showers())
    selection.suite = bench.has_quick_problems() ? quick_suite : default_suite;
  std::vector<Case> cases = bench.select(selection);
  auto const is_named = [&](Case const& key, char mark) {
    return std::ranges::any_of(selection.filters, [&](std::string const& filter) {
      return filter.find(mark) != filter.npos && matches_name(filter, key.name());
    });
  };
  std::erase_if(cases, [&](Case const& key) {
    return key.engine != bench.main_engine().name ||
           (key.mode != cpu_mode && key.mode != "gpu" && !is_named(key, '/')) ||
           (key.is_variation() && selection.choices.is_open() && !is_named(key, ','));
  });
  if (cases.empty()) throw InputError("no case is in cpu or gpu mode; name one in --filter");
  return cases;
}

static void compare_engines(GateOptions const& options, Workbench& bench, Engine const& base,
                            Judgement& judgement) {
  Selection const& selection = options.catalog.selection;
  std::vector<Case> const cases = gate_cases(bench, selection);
  bool const counts = !options.no_instructions && has_valgrind();
  if (!counts && !options.no_instructions)
    judgement.warnings.emplace_back("there is no valgrind, so the work is not measured");
  ComparisonSettings const settings{options.seconds, Seconds(options.timeout), counts,
                                    cases.size()};
  Countdown countdown(cases.size());
  for (Job const& head : bench.prepared_jobs(cases)) {
    show_status("judging " + head.key.name());
    Job const old = with_engine(head, base);
    judgement.cases.push_back(
        compare_ends(bench.find_problem(base, head.key) ? &old : nullptr, head, settings));
    countdown.finish(head.key.name() + (judgement.cases.back().is_bad() ? ": bad" : ": good"));
  }
  // A program that lists its own problems may have lost some.
  for (Problem const* const problem : base.problems({})) {
    Case key = cases.front();
    key.problem = problem->name;
    if (!problem->command && matches(selection.filters, key) && !contains(cases, key))
      judgement.cases.push_back({key, {"dropped", true, "the change takes it away"}});
  }
  auto const is_compared = [](CaseVerdict const& each) { return each.completion.word == "ok"; };
  if (!judgement.is_bad() && std::ranges::none_of(judgement.cases, is_compared))
    judgement.faults.emplace_back("no case was measured");
}

JudgedChange judge_change(GateOptions const& options, Workbench& bench, Words const& modes) {
  Builds builds(bench, options.build, options, modes);
  auto const [base, head] = builds.tree().branch(options.range);
  Descriptor const turn = wait_for_turn();

  Judgement judgement{bench.system().name};
  std::string building = base;
  try {
    Engine const& old = builds.other(base);
    builds.use(building = head);
    compare_engines(options, bench, old, judgement);
  } catch (BuildFailure const& failure) {
    fmt::print(stderr, "{}", failure.log);
    judgement.faults.push_back(fmt::format("{:.12}: {}", building, failure.what()));
  }
  apply_trailers(builds.tree().trailers(accept_trailer, base, head), judgement);
  return {base, head, judgement};
}

}  // namespace bench
