#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "tasks/plots.hpp"
#include "tasks/validator.hpp"

namespace bench {
namespace {

/// The engine checks the names and the range.
CrossSectionScale parse_scale(Words const& settings) {
  CrossSectionScale scale;
  for (std::string const& setting : settings) {
    std::size_t const sign = setting.find('=');
    std::string const process = setting.substr(0, sign);
    char* end = nullptr;
    double const factor = std::strtod(setting.c_str() + (sign + 1), &end);
    if (sign == setting.npos || *end != '\0' || !(factor > 0 && factor < HUGE_VAL)) {
      throw InputError("--scale {}: expected PROCESS=FACTOR", setting);
    }
    if (!scale.emplace(process, factor).second) {
      throw InputError("--scale {}: that process is given twice", setting);
    }
  }
  return scale;
}

}  // namespace

int validate_command(ValidateOptions const& options) {
  bool const prints_markdown = options.markdown == "-";
  if (options.json && prints_markdown) throw InputError("give --json or '--markdown -', not both");
  Validator validator(options, parse_scale(options.scale));
  auto const exit_code = [&](bool is_good) {
    return validator.has_met_bad_input() ? exit_bad_input : is_good ? exit_success : exit_failure;
  };
  if (options.store) return exit_code(validator.store());
  Validation const validation = validator.run();
  std::string const data = json_text(validation_as_json(validation));
  std::string const table =
      prints_markdown ? validation_as_markdown(validation) : validation_as_text(validation);
  fmt::print("{}", options.json ? data : table);
  std::fflush(stdout);
  if (!options.output.empty()) write_output(options.output, data);
  if (!options.markdown.empty() && !prints_markdown) {
    write_output(options.markdown, validation_as_markdown(validation));
  }
  if (!options.plots.empty()) plot("--validation", data, options.plots, "each plot");
  return exit_code(validation.passes());
}

}  // namespace bench
