#include "cli/help.hpp"

#include <fmt/format.h>

#include "support/terminal.hpp"

namespace bench {
namespace {

constexpr std::string_view example_heading = "Example:\n  ";

class HelpWithExamples : public CLI::Formatter {
 public:
  std::string make_subcommand(CLI::App const* command) const override {
    return fmt::format("  {} {}\n  {:11}   {}\n",
                       painted(fmt::format("{:11}", command->get_name()), Tone::heading),
                       command->get_description(), "",
                       command->get_footer().substr(example_heading.size()));
  }
};

}  // namespace

void format_help(CLI::App& app) { app.formatter(std::make_shared<HelpWithExamples>()); }

void give_example(CLI::App& command, std::string const& arguments) {
  command.footer(fmt::format("{}showerbench {}", example_heading, arguments));
}

}  // namespace bench
