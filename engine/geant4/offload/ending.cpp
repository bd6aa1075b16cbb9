#include "geant4/offload/ending.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <mutex>

#include "core/error.hpp"

namespace shower::g4 {
namespace {

/// A fatal G4Exception ends in abort(), and exit() would destroy what other workers still use.
[[noreturn]] void exit_with(int code, std::string cause) {
  static std::mutex first_only;
  first_only.lock();
  std::cout.flush();
  std::fflush(stdout);
  std::ranges::replace(cause, '\n', ' ');
  std::fputs(fmt::format("showerbench: {}\n", cause).c_str(), stderr);
  std::fflush(stderr);
  std::_Exit(code);
}

}  // namespace

void refuse_and_exit() {
  try {
    throw;
  } catch (InputError const& error) {
    exit_with(2, error.what());
  } catch (std::exception const& error) {
    exit_with(1, error.what());
  }
}

}  // namespace shower::g4
