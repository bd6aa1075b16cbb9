#include "catalog/case.hpp"

#include <fmt/ranges.h>
#include <fnmatch.h>

#include <algorithm>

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
  Case sibling = *this;
  sibling.mode = other;
  return sibling;
}

bool matches_name(std::string const& glob, std::string const& name) {
  return glob == name || ::fnmatch(glob.c_str(), name.c_str(), 0) == 0;
}

bool matches(std::vector<std::string> const& filters, Case const& candidate) {
  for (std::string const& filter : filters) {
    for (std::string const& name :
         {candidate.problem, candidate.problem + "/" + candidate.mode, candidate.name()}) {
      if (matches_name(filter, name)) return true;
    }
  }
  return filters.empty();
}

std::vector<Case> select_cases(std::vector<Case> cases, System const& system,
                               Selection const& selection) {
  auto const& suite = selection.suite;
  std::erase_if(cases, [&](Case const& one) { return !matches(selection.filters, one); });
  for (std::string const& filter : selection.filters) {
    if (std::ranges::any_of(cases, [&](Case const& one) { return matches({filter}, one); }))
      continue;
    throw InputError("--filter '{}' matches no case{} on {} (modes: {}); see 'showerbench list'",
                     filter, suite ? " of the " + *suite + " suite" : "", system.name,
                     fmt::join(system.modes, ", "));
  }
  if (cases.empty()) throw InputError("no problem is in the {} suite", suite.value_or("chosen"));
  return cases;
}

}  // namespace bench
