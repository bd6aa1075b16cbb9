#pragma once

#include "profile/profile.hpp"

namespace bench {

/// Within a run's folder.
Path profile_file(Case const& key);

std::string profile_file_text(CaseProfile const& profile);

/// For a terminal.
std::string profile_as_text(CaseProfile const& profile);

}  // namespace bench
