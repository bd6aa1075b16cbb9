#include "runner/callgrind.hpp"

#include "fuzz/fuzz.hpp"

void shower::fuzz::parse(std::string_view input) {
  bench::InstructionProfile profile;
  profile.add(input, 1);
  require(std::isfinite(profile.total) && profile.total >= 0, "the total is no count");
}
