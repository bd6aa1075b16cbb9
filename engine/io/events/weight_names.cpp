#include "io/events/weight_names.hpp"

#include <iomanip>
#include <set>
#include <sstream>
#include <vector>

#include "io/files/line_reader.hpp"

namespace shower::hepmc {
namespace {

/// Format 3 puts `\|` between names, which may then hold spaces. Format 2 counts and quotes them.
std::vector<std::string> split_names(std::string_view line) {
  constexpr std::string_view escaped_break = "\\|";
  std::istringstream words{std::string(line)};
  std::string name;
  words >> name;
  if (lower_case(name) == "n") words >> name;
  std::vector<std::string> names;
  if (line.find(escaped_break) == std::string_view::npos) {
    while (words >> std::quoted(name)) names.push_back(name);
    return names;
  }
  std::getline(words >> std::ws, name);
  name.erase(name.find_last_not_of(" \t") + 1);
  for (std::size_t start = 0, end = 0; end != std::string::npos;
       start = end + escaped_break.size()) {
    end = name.find(escaped_break, start);
    names.push_back(name.substr(start, end - start));
  }
  return names;
}

}  // namespace

std::size_t find_nominal_weight(std::string_view line) {
  static std::set<std::string> const nominal = {"", "0", "default", "weight", "nominal"};
  std::vector<std::string> const names = split_names(line);
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (nominal.contains(lower_case(names[i]))) return i;
  }
  return 0;
}

}  // namespace shower::hepmc
