#include "support/words.hpp"

#include <wordexp.h>

#include <sstream>

#include "support/error.hpp"

namespace bench {

Words split(std::string const& text, char separator) {
  Words parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

Words lines_of(std::string const& text) {
  Words lines = split(text, '\n');
  std::erase(lines, "");
  return lines;
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (std::size_t at = 0; (at = text.find(from)) != text.npos;
       text.remove_prefix(at + from.size()))
    result.append(text, 0, at).append(to);
  return result.append(text);
}

std::string escaped(std::string_view text, std::string_view special) {
  std::string safe;
  for (char const letter : text) {
    if (special.find(letter) != special.npos) safe += '\\';
    safe += letter;
  }
  return safe;
}

Words split_command(std::string const& line, std::string_view option) {
  wordexp_t parts{};
  if (::wordexp(line.c_str(), &parts, WRDE_NOCMD) != 0) {
    throw InputError(
        "{} {}: a quote is open, or it needs a shell; for pipes and the like, write sh -c '...'",
        option, line);
  }
  Words words(parts.we_wordv, parts.we_wordv + parts.we_wordc);
  ::wordfree(&parts);
  if (words.empty()) throw InputError("{}: the command is empty", option);
  return words;
}

std::string shell_word(std::string_view text) {
  return "'" + replaced(std::string(text), "'", R"('\'')") + "'";
}

}  // namespace bench
