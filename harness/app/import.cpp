#include "app/commands.hpp"
#include "import/celeritas.hpp"
#include "results/run_folder.hpp"
#include "support/error.hpp"

namespace bench {

int import_command(ImportOptions const& options) {
  ImportedRun const run = read_celeritas_results(
      options.folder, {options.system, options.cpu, options.gpu, options.cores});
  RunFolder folder = RunFolder::create(Path(options.results) / run.header.system.name, run.header);
  folder.store_all(run.cases);
  for (std::string const& damage : run.damage) note("{}", damage);
  print_summary(folder.record().summary(), options.json);
  fmt::print(options.json ? stderr : stdout, "{}\n", folder.path().string());
  return exit_success;
}

}  // namespace bench
