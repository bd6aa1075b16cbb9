#include "tasks/plots.hpp"

#include "support/error.hpp"
#include "tasks/locations.hpp"

namespace bench {

void plot(std::string const& option, std::string const& data, Path const& output,
          std::string_view what) {
  ProcessResult const process = run_process(
      {.arguments = {plot_program(), option, "-", "--output=" + output.string()}, .input = data});
  if (process.code == 127) {
    throw InputError(
        "{} needs showerbench-plot, which is not in PATH; docs/guides/building.md tells how to "
        "install it",
        what);
  }
  if (!process.succeeded()) {
    throw std::runtime_error(fmt::format("cannot write {} ({})", what, process.describe()));
  }
  fmt::print(stderr, "{}", process.log);
}

}  // namespace bench
