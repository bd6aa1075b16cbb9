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
  Table table({{"problem"}, {"suites"}, {"modes"}, {"description"}});
  std::string notes;
  for (auto const& [problem, geometry, modes] : listings) {
    table.add_row(
        {problem.name, joined(problem.suites, " "), joined(modes, " "), problem.description});
    if (!geometry.file) notes += fmt::format("{} is missing: {}\n", problem.name, geometry.message);
  }
  fmt::print("{}\n{} on {} ({})\n{}", table.text(), format_count(cases, "case"), system.name,
             describe(system.hardware), notes);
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
