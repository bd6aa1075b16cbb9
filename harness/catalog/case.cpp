#include "catalog/case.hpp"

#include <fnmatch.h>

#include <algorithm>

#include "catalog/suite.hpp"
#include "support/error.hpp"

namespace bench {

std::string Case::variant() const {
  Case const usual;
  std::string text = mode;
  for (auto const part : {&Case::engine, &Case::navigator, &Case::precision}) {
    if (this->*part != usual.*part && this->*part != not_applicable) text += "," + this->*part;
  }
  return text;
}

Case Case::in_mode(std::string_view other) const {
  return {problem, std::string(other), engine, navigator, precision};
}

bool matches_name(std::string const& glob, std::string const& name) {
  return glob == name || ::fnmatch(glob.c_str(), name.c_str(), 0) == 0;
}

bool passes_filters(Words const& globs, std::string const& name) {
  auto const is_match = [&](std::string const& glob) { return matches_name(glob, name); };
  return globs.empty() || std::ranges::any_of(globs, is_match);
}

bool matches_by_name(std::vector<std::string> const& filters, Case const& candidate) {
  return passes_filters(filters, candidate.problem) || passes_filters(filters, candidate.name());
}

bool matches(std::vector<std::string> const& filters, Case const& candidate) {
  return matches_by_name(filters, candidate) ||
         matches_by_name(filters, {candidate.problem, candidate.mode});
}

bool FilterCheck::takes(Case const& key) {
  std::erase_if(unused_, [&](std::string const& filter) { return matches({filter}, key); });
  return matches(filters_, key);
}

void FilterCheck::require_all_used() const {
  if (!unused_.empty()) throw InputError("--filter '{}' matches no stored case", unused_.front());
}

std::vector<Case> vary(Case const& usual, Choices const& choices, Selection const& selection) {
  if (usual.mode == geant4_mode) return {usual};
  std::vector<Case> cases;
  auto const add = [&](std::string_view navigator, std::string_view precision) {
    Case const key{usual.problem, usual.mode, usual.engine, std::string(navigator),
                   std::string(precision)};
    bool const is_wanted =
        !choices.is_open() || key == usual || matches_by_name(selection.filters, key);
    if (is_wanted && !contains(cases, key)) cases.push_back(key);
  };
  Choices const chosen = choices.or_else({{usual.navigator}, {usual.precision}});
  for (std::string const& navigator : chosen.navigators) {
    for (std::string const& precision : chosen.precisions) add(navigator, precision);
  }
  if (choices.is_open() && selection.suite != quick_suite &&
      (usual.mode == cpu_mode || usual.mode == "gpu")) {
    add(usual.navigator, precision_names[1]);
    add(navigator_names[1], usual.precision);
  }
  return cases;
}

std::vector<Case> select_cases(std::vector<Case> cases, System const& system,
                               Selection const& selection) {
  auto const& suite = selection.suite;
  std::erase_if(cases, [&](Case const& one) { return !matches(selection.filters, one); });
  for (std::string const& filter : selection.filters) {
    if (std::ranges::any_of(cases, [&](Case const& one) { return matches({filter}, one); }))
      continue;
    throw InputError("--filter '{}' matches no case{} on {} (modes: {}); see 'showerbench list'{}",
                     filter, suite ? " of the " + *suite + " suite" : "", system.name,
                     joined(system.modes, ", "),
                     filter.find(',') == filter.npos ? "" : ", --navigator and --precision");
  }
  if (cases.empty()) throw InputError("no problem is in the {} suite", suite.value_or("chosen"));
  return cases;
}

}  // namespace bench
