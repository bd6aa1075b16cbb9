#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/help.hpp"
#include "support/error.hpp"
#include "support/words.hpp"
#include "tasks/locations.hpp"

namespace bench {
namespace {

constexpr std::string_view bash_script = R"END(_showerbench() {
  mapfile -t COMPREPLY < <("${1/#\~/$HOME}" --complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _showerbench showerbench
)END";

constexpr std::string_view zsh_script = R"END(#compdef showerbench
_showerbench() {
  local -a found
  found=(${(f)"$(${~words[1]} --complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#found )); then compadd -a found; else _files; fi
}
if [[ $funcstack[1] == _showerbench ]]; then _showerbench; else compdef _showerbench showerbench; fi
)END";

/// What follows each use of an option.
Words values_given(Words const& words, std::string const& option) {
  Words values;
  for (std::size_t index = 1; index < words.size(); ++index) {
    if (words[index - 1] == option) values.push_back(words[index]);
  }
  return values;
}

/// After a slash, each problem in each mode.
Words case_names(Words const& words, std::string const& begun) try {
  CatalogOptions catalog;
  catalog.problems = values_given(words, "--problems");
  catalog.with_shipped = contains(words, "--with-shipped");
  Words names;
  for (Problem const& problem : load_catalogue(catalog)) {
    if (!begun.starts_with(problem.name + "/")) {
      names.push_back(problem.name);
      continue;
    }
    for (std::string_view const mode : mode_names)
      names.push_back(fmt::format("{}/{}", problem.name, mode));
  }
  return names;
} catch (InputError const&) {
  return {};
}

Words values_for(CLI::Option const& option, Words const& words, std::string const& begun) {
  std::string const type = option.get_type_name();
  // That is how CLI11 describes a choice: TEXT:{quick,full}.
  if (auto const open = type.find('{'); open != type.npos)
    return split(type.substr(open + 1, type.find('}') - open - 1), ',');
  if (option.check_name("--filter") || option.check_name("case")) return case_names(words, begun);
  if (!option.check_name("--system") && !option.check_name("a") && !option.check_name("b"))
    return {};
  Words const results = values_given(words, "--results");
  return known_systems(results.empty() ? StoreOptions().results : results.back());
}

Words candidates(CLI::App const& app, Words const& words, std::string const& begun) {
  CLI::App const* command = &app;
  CLI::Option const* awaiting = nullptr;  // The option whose value comes next.
  std::size_t positionals = 0;
  for (std::string const& word : words) {
    auto const named = command->get_subcommands([&](auto* each) { return each->check_name(word); });
    if (std::exchange(awaiting, nullptr) != nullptr) continue;
    if (!named.empty()) {
      command = named.front();
    } else if (!word.starts_with('-')) {
      ++positionals;
    } else if (auto const* const option = command->get_option_no_throw(word)) {
      if (option->get_items_expected_max() > 0) awaiting = option;
    }
  }
  if (awaiting) return values_for(*awaiting, words, begun);
  Words names;
  if (begun.starts_with('-')) {
    for (CLI::Option const* const option : command->get_options()) {
      for (std::string const& name : option->get_lnames()) names.push_back("--" + name);
    }
    return names;
  }
  auto const places = command->get_options([](auto* each) { return each->get_positional(); });
  if (positionals < places.size()) return values_for(*places[positionals], words, begun);
  return list_of(command->get_subcommands({}), [](auto* each) { return each->get_name(); });
}

}  // namespace

Words completions(CLI::App const& app, Words words) {
  if (words.empty() || words.back() == "=") words.emplace_back();
  std::string const begun = words.back();
  words.pop_back();
  std::erase(words, "=");  // Bash makes three words of --suite=quick.
  Words found = candidates(app, words, begun);
  // Bash inserts them unquoted, so a name that a shell would act on is not offered.
  auto const is_plain = [](char letter) {
    return is_in_name(letter) || std::string_view("-+.,/").find(letter) != std::string::npos;
  };
  std::erase_if(found, [&](std::string const& word) {
    return !word.starts_with(begun) || !std::ranges::all_of(word, is_plain);
  });
  return found;
}

int completion_command(CompletionOptions const& options) {
  fmt::print("{}", options.shell == "bash" ? bash_script : zsh_script);
  return exit_success;
}

}  // namespace bench
