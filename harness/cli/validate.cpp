#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "tasks/measured.hpp"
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

/// `plot_option` is that of `showerbench-plot` for these data.
void publish_findings(ValidateOptions const& options, Json const& findings, std::string const& text,
                      std::string const& markdown, std::string const& plot_option) {
  std::string const data = json_text(findings);
  bool const prints_markdown = options.markdown == "-";
  fmt::print("{}", options.json ? data : prints_markdown ? markdown : text);
  std::fflush(stdout);
  if (!options.output.empty()) write_output(options.output, data);
  if (!options.markdown.empty() && !prints_markdown) write_output(options.markdown, markdown);
  if (!options.plots.empty()) plot(plot_option, data, options.plots, "each plot");
}

int exit_code_for(bool is_good, bool has_met_bad_input) {
  return has_met_bad_input ? exit_bad_input : is_good ? exit_success : exit_failure;
}

}  // namespace

int validate_command(ValidateOptions const& options) {
  if (options.json && options.markdown == "-")
    throw InputError("give --json or '--markdown -', not both");
  CrossSectionScale const scale = parse_scale(options.scale);
  if (!scale.empty() && is_offload(options.mode))
    throw InputError("--scale does not go with --mode {}; use cpu or gpu", options.mode);
  if (options.measured) {
    measured::Report const report = compare_with_measurements(options, scale);
    publish_findings(options, report_as_json(report), report_as_text(report),
                     report_as_markdown(report), "--measured");
    return exit_code_for(report.passes(), report.has_met_bad_input);
  }
  Validator validator(options, scale);
  if (options.store) {
    bool const is_complete = validator.store();
    return exit_code_for(is_complete, validator.has_met_bad_input());
  }
  Validation const validation = validator.run();
  publish_findings(options, validation_as_json(validation), validation_as_text(validation),
                   validation_as_markdown(validation), "--validation");
  return exit_code_for(validation.passes(), validator.has_met_bad_input());
}

}  // namespace bench
