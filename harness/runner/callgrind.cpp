#include "runner/callgrind.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <set>
#include <sstream>
#include <utility>

#include "support/process.hpp"

namespace bench {
namespace {

/// Without its arguments, its template's, its return type and the compiler's marks.
std::string plain_function(std::string_view name) {
  constexpr std::string_view anonymous = "(anonymous namespace)::";
  name = name.substr(0, name.find('\''));
  std::string plain;
  for (int depth = 0; !name.empty(); name.remove_prefix(1)) {
    if (name.starts_with(anonymous)) name.remove_prefix(anonymous.size());
    if (name.empty()) break;
    if (depth == 0 && plain.ends_with("operator")) {
      plain += name.substr(0, name.find('(', 1));
      break;
    }
    if (name[0] == '<' || name[0] == '(' || name[0] == '[') ++depth;
    if (depth == 0) plain += name[0];
    if ((name[0] == '>' || name[0] == ')' || name[0] == ']') && depth > 0) --depth;
  }
  for (std::size_t at = 0; (at = plain.find(" const", at)) != plain.npos;) plain.erase(at, 6);
  plain.erase(plain.find_last_not_of(' ') + 1);
  plain.erase(0, plain.substr(0, plain.find("operator")).rfind(' ') + 1);
  return plain.substr(0, plain.find('.'));
}

/// For each address, the functions that are inlined there and the one that holds them.
std::map<std::uint64_t, std::set<std::string>> inlined_at(std::string const& object,
                                                          std::string const& addresses) {
  std::map<std::uint64_t, std::set<std::string>> chains;
  if (object.starts_with("/usr/lib") || object.starts_with("/lib")) return chains;
  std::istringstream lines(
      run_process({{"addr2line", "-a", "-f", "-i", "-C", "-e", object}, ".", addresses}).output);
  std::set<std::string>* chain = nullptr;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("0x")) {
      chain = &chains[std::strtoull(line.c_str(), nullptr, 16)];
      continue;
    }
    if (chain != nullptr && line != "??") chain->insert(plain_function(line));
    std::getline(lines, line);  // The file and the line.
  }
  return chains;
}

bool is_of_a_library(std::string const& name) {
  return name.starts_with("std::") || name.starts_with('_') || name.starts_with("0x") ||
         name.empty() || name.starts_with("operator");
}

}  // namespace

void InstructionProfile::add(std::string_view text, double weight) {
  Place place{};
  bool is_call = false;
  while (!text.empty()) {
    std::string_view const line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (line.starts_with("ob=")) place.object = line.substr(3);
    if (line.starts_with("fn=")) place.function = plain_function(line.substr(3));
    if (line.starts_with("calls=")) is_call = true;
    if (!line.starts_with("0x")) continue;
    char const* const end = line.data() + line.size();
    char const* const gap = std::from_chars(line.data() + 2, end, place.address, 16).ptr;
    std::uint64_t cost = 0;
    if (gap != end) std::from_chars(gap + 1, end, cost);
    places[place] += weight * static_cast<double>(cost);
    if (!std::exchange(is_call, false)) total += weight * static_cast<double>(cost);
  }
}

std::map<std::string, double> InstructionProfile::by_function() const {
  auto const matters = [&](double cost) { return std::abs(cost) > 1e-8 * total; };
  std::map<std::string, std::string> addresses;
  for (auto const& [place, cost] : places) {
    if (matters(cost)) addresses[place.object] += fmt::format("{:#x}\n", place.address);
  }
  std::map<std::string, std::map<std::uint64_t, std::set<std::string>>> chains;
  for (auto const& [object, list] : addresses) chains[object] = inlined_at(object, list);
  std::map<std::string, double> costs;
  for (auto const& [place, cost] : places) {
    if (!matters(cost)) continue;
    std::set<std::string> names = chains[place.object][place.address];
    names.insert(place.function);
    for (std::string const& name : names) costs[name] += cost;
  }
  return costs;
}

std::vector<GrownFunction> grown_functions(InstructionProfile const& before,
                                           InstructionProfile const& after) {
  constexpr double least_share = 0.2;
  constexpr std::size_t most = 5;
  std::map<std::string, double> old = before.by_function();
  std::vector<GrownFunction> grown;
  for (auto const& [name, cost] : after.by_function()) {
    double const growth = cost - old[name];
    if (!is_of_a_library(name) && growth > least_share * (after.total - before.total))
      grown.push_back({name, std::max(old[name], 0.0), growth});
  }
  // One that has gained far more than the whole has only taken another's place, or its name.
  auto const has_moved = [&](GrownFunction const& each) {
    return each.growth > 3 * (after.total - before.total);
  };
  if (!std::ranges::all_of(grown, has_moved)) std::erase_if(grown, has_moved);
  std::ranges::stable_sort(grown, {},
                           [](GrownFunction const& each) { return each.before / each.growth; });
  grown.resize(std::min(grown.size(), most));
  return grown;
}

}  // namespace bench
