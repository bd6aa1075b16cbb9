#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "support/table.hpp"
#include "tasks/workbench.hpp"

namespace bench {
namespace {

struct Listing {
  Problem const& problem;
  GeometryLookup geometry;
  std::vector<std::string> modes;
};

void print_json(System const& system, std::vector<Listing> const& listings,
                std::vector<Case> const& cases) {
  Json problems = Json::array();
  for (auto const& [problem, geometry, modes] : listings) {
    problems.push_back({{"name", problem.name},
                        {"description", problem.description},
                        {"suites", problem.suites},
                        {"modes", modes},
                        {"missing", geometry.file ? Json() : Json(geometry.message)}});
  }
  fmt::print("{}", document_text({{"system", system}, {"problems", problems}, {"cases", cases}}));
}

void print_table(System const& system, std::vector<Listing> const& listings, std::size_t cases) {
  // Most problems have the same modes.
  std::map<std::string, Words> by_modes;
  Table table({{"problem"}, {"suites"}, {"cases", Align::right}, {"description"}});
  std::string notes;
  for (auto const& [problem, geometry, modes] : listings) {
    table.add_row({problem.name, joined(problem.suites, " "), std::to_string(modes.size()),
                   problem.description});
    by_modes[joined(modes, " ")].push_back(problem.name);
    if (!geometry.file) notes += paragraph(problem.name + " is missing: " + geometry.message);
  }
  auto const usual =
      std::ranges::max_element(by_modes, {}, [](auto const& each) { return each.second.size(); });
  std::string modes = paragraph("Modes: " + usual->first);
  by_modes.erase(usual);
  for (auto const& [own, names] : by_modes)
    modes += paragraph(fmt::format("Modes of {}: {}", joined(names, ", "), own));
  std::string const total = fmt::format("{} on {} ({})", format_count(cases, "case"), system.name,
                                        describe(system.hardware));
  fmt::print("{}\n{}{}{}", table.text(), paragraph(total), modes, notes);
}

}  // namespace

int list_command(ListOptions const& options) {
  Workbench bench(options.catalog);
  System const& system = bench.system();
  auto const cases = bench.select(options.catalog.selection);
  std::vector<Listing> listings;
  for (Case const& key : cases) {
    Job const job = bench.job(key);
    auto const is_same = [&](Listing const& each) { return &each.problem == &job.problem; };
    auto listing = std::ranges::find_if(listings, is_same);
    if (listing == listings.end()) {
      listings.push_back({job.problem, job.geometry, {}});
      listing = listings.end() - 1;
    }
    listing->modes.push_back(key.variant());
  }
  if (options.json) {
    print_json(system, listings, cases);
  } else {
    print_table(system, listings, cases.size());
  }
  return exit_success;
}

}  // namespace bench
