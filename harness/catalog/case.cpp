#include "catalog/case.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>

#include "support/error.hpp"

namespace bench {
namespace {

bool matches(std::string const& filter, Case const& candidate) {
  return ::fnmatch(filter.c_str(), candidate.problem.c_str(), 0) == 0 ||
         ::fnmatch(filter.c_str(), candidate.name().c_str(), 0) == 0;
}

}  // namespace

std::string Case::name() const {
  Case const usual;
  std::string text = problem + "/" + mode;
  for (auto const part : {&Case::engine, &Case::navigator, &Case::precision}) {
    if (this->*part != usual.*part) text += "," + this->*part;
  }
  return text;
}

Case Case::in_mode(std::string_view other) const {
  Case sibling = *this;
  sibling.mode = other;
  return sibling;
}

std::vector<Case> select_cases(std::vector<Problem> const& problems, System const& system,
                               Selection const& selection) {
  auto const& [suite, filters] = selection;
  std::vector<Case> cases;
  for (Problem const& problem : problems) {
    if (suite && std::ranges::count(problem.suites, *suite) == 0) continue;
    for (std::string const& mode : system.modes) {
      Case const candidate{problem.name, mode};
      auto const admits = [&](std::string const& filter) { return matches(filter, candidate); };
      if (filters.empty() || std::ranges::any_of(filters, admits)) cases.push_back(candidate);
    }
  }
  for (std::string const& filter : filters) {
    if (std::ranges::any_of(cases, [&](Case const& one) { return matches(filter, one); })) continue;
    throw InputError("--filter '{}' matches no case{} on {} (modes: {}); see 'showerbench list'",
                     filter, suite ? " of the " + *suite + " suite" : "", system.name,
                     fmt::join(system.modes, ", "));
  }
  if (cases.empty()) throw InputError("no problem is in the {} suite", suite.value_or("chosen"));
  return cases;
}

Problem const& problem_of(Case const& wanted, std::vector<Problem> const& problems) {
  auto const found = std::ranges::find(problems, wanted.problem, &Problem::name);
  if (found != problems.end()) return *found;
  throw InputError("the case {} has no problem file; give its folder in --problems", wanted.name());
}

}  // namespace bench
