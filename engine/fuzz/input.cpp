#include "fuzz/fuzz.hpp"
#include "io/input/keys.hpp"

// It stops short of the files that an input names, which have fuzzers of their own.
void shower::fuzz::parse(std::string_view input) {
  std::string const name = "shower-fuzz-input";
  Json const echo = keys::checked_input(JsonField::parse(input, name, max_json_keys), "/");
  require(keys::checked_input(JsonField::parse(echo.dump(), name), "/") == echo,
          "the echo does not give itself");
}
