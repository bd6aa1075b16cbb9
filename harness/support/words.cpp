#include "support/words.hpp"

#include <wordexp.h>

#include "support/error.hpp"

namespace bench {

Words split_command(std::string const& line, std::string_view option) {
  wordexp_t split{};
  if (::wordexp(line.c_str(), &split, WRDE_NOCMD) != 0) {
    throw InputError(
        "{} {}: a quote is open, or it needs a shell; for pipes and the like, write sh -c '...'",
        option, line);
  }
  Words words(split.we_wordv, split.we_wordv + split.we_wordc);
  ::wordfree(&split);
  if (words.empty()) throw InputError("{}: the command is empty", option);
  return words;
}

std::string shell_word(std::string_view text) {
  std::string word = "'";
  for (char const letter : text) word += letter == '\'' ? R"('\'')" : std::string(1, letter);
  return word + "'";
}

}  // namespace bench
