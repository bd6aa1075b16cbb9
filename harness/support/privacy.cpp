#include "support/privacy.hpp"

#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

namespace bench {
namespace {

void replace_all(std::string& text, std::string const& from, std::string const& to) {
  for (auto at = text.find(from); at != text.npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
}

void replace_folder(std::string& text, Path const& folder, std::string const& to) {
  if (folder.is_absolute() && folder.has_relative_path()) replace_all(text, folder / "", to);
}

}  // namespace

std::string without_private_paths(std::string text, std::vector<Path> const& folders) {
  auto inner_first = folders;
  std::ranges::sort(inner_first, std::greater());
  for (Path const& folder : inner_first) replace_folder(text, folder, "");
  if (char const* home = std::getenv("HOME")) replace_folder(text, home, "~/");
  if (passwd const* user = ::getpwuid(::getuid())) {
    replace_all(text, std::string("/") + user->pw_name + "/", "/USER/");
  }
  return text;
}

}  // namespace bench
