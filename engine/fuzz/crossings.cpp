// Each line of the input is a dataset's name and its numbers. The bytes of HDF5 are its library's
// to parse.

#include <deque>
#include <set>
#include <sstream>

#include "fuzz/fuzz.hpp"
#include "io/events/event_file.hpp"
#include "io/hdf5/writer.hpp"

namespace {

void write_datasets(shower::OutputFile& file, std::string_view input) {
  std::set<std::string> unused = {"events/event", "events/number", "events/weight"};
  for (char const* const name :
       {"event", "particle", "energy", "time", "x", "y", "z", "u", "v", "w"}) {
    unused.insert(std::string("crossings/") + name);
  }
  shower::hdf5::Writer writer(file);
  std::deque<shower::hdf5::Column<double>> columns;
  std::istringstream lines{std::string(input)};
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    std::string word;
    if (!(words >> word) || unused.erase(word) == 0) continue;
    auto& column = columns.emplace_back(writer, word);
    while (words >> word) column.add(std::strtod(word.c_str(), nullptr));
  }
  writer.close();
}

}  // namespace

void shower::fuzz::parse(std::string_view input) {
  OutputFile output(write("crossings.h5", ""), "crossings");
  write_datasets(output, input);
  EventFile file(EventRequest{output.temporary(), std::nullopt});
  while (std::optional<Event> const event = file.next()) {
    for (auto const& primary : event->primaries) {
      require(is_finite(primary.position) && std::abs(norm(primary.direction) - 1) < 1e-9 &&
                  primary.energy >= min_primary_energy &&
                  std::isfinite(primary.time + event->weight),
              "a primary cannot be transported");
    }
  }
}
