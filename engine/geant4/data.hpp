#pragma once

#include <cstdlib>
#include <string>

namespace shower::g4 {

/// Points Geant4 to the data sets that it had at build time, unless the environment names others.
inline void find_data() {
  for (std::string_view const entry : {
#include "geant4_data.inc"
       }) {
    std::size_t const equals = entry.find('=');
    setenv(std::string(entry.substr(0, equals)).c_str(), entry.data() + equals + 1, 0);
  }
}

}  // namespace shower::g4
