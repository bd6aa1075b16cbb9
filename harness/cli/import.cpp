#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "import/celeritas.hpp"
#include "results/run_folder.hpp"
#include "support/dates.hpp"
#include "support/error.hpp"

namespace bench {

namespace {

std::string checked_date(std::string const& given) {
  std::string const whole = given.find('T') == given.npos ? given + "T00:00:00Z" : given;
  auto const time = parse_date(whole);
  if (!time || !format_date(*time).starts_with(whole) || *time > std::time(nullptr))
    throw InputError("--date: expected a past day or time, as 2025-04-20 or 2025-04-20T18:30:00Z");
  return format_date(*time);
}

}  // namespace

int import_command(ImportOptions const& options) {
  ImportedRun run = read_celeritas_results(
      options.folder, {options.system, options.cpu, options.gpu, options.cores});
  if (!options.date.empty()) run.header.started = checked_date(options.date);
  if (!options.commit.empty())
    run.header.build = JsonNode::parse(json_text({{"commit", options.commit}}), "--commit");
  RunFolder folder = RunFolder::create(Path(options.results) / run.header.system.name, run.header);
  folder.store_all(run.cases);
  for (std::string const& damage : run.damage) note("{}", damage);
  print_summary(folder.record().summary(), options.json);
  fmt::print(options.json ? stderr : stdout, "{}\n", folder.path().string());
  return exit_success;
}

}  // namespace bench
