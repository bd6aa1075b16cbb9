#include "support/privacy.hpp"

#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "support/words.hpp"

namespace bench {
namespace {

/// Where `from` is not part of a longer name.
void replace_word(std::string& text, std::string const& from, std::string const& to) {
  for (auto at = text.find(from); at != text.npos; at = text.find(from, at + 1)) {
    if ((at == 0 || !is_in_name(text[at - 1])) && !is_in_name(text[at + from.size()])) {
      text.replace(at, from.size(), to);
      at += to.size() - 1;
    }
  }
}

bool is_below_root(Path const& folder) {
  return folder.is_absolute() && folder.has_relative_path();
}

std::vector<std::string> user_names() {
  std::vector<std::string> names;
  if (passwd const* user = ::getpwuid(::getuid())) names.emplace_back(user->pw_name);
  // A compute node may not know the users.
  if (char const* name = std::getenv("USER"); name && *name) names.emplace_back(name);
  return names;
}

}  // namespace

std::string without_private_paths(std::string text, std::vector<Path> const& folders) {
  auto inner_first = folders;
  std::ranges::sort(inner_first, std::greater());
  for (Path const& folder : inner_first) {
    if (is_below_root(folder)) text = replaced(text, (folder / "").string(), "");
  }
  if (char const* home = std::getenv("HOME"); home && is_below_root(home)) {
    replace_word(text, (Path(home) / "").parent_path(), "~");
  }
  for (std::string const& name : user_names()) text = replaced(text, "/" + name + "/", "/USER/");
  return text;
}

std::string without_private_words(std::string text, std::vector<Path> const& folders) {
  text = without_private_paths(std::move(text), folders);
  for (std::string const& name : user_names()) replace_word(text, name, "USER");
  return text;
}

std::string without_folders(std::string const& text) {
  std::string kept;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '/' && (at == 0 || !is_in_name(text[at - 1]))) {
      at = text.rfind('/', text.find_first_of(" \t\r\n'\":", at));
    } else {
      kept += text[at];
    }
  }
  return kept;
}

}  // namespace bench
