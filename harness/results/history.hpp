#pragma once

#include <string>
#include <vector>

#include "results/confirmations.hpp"
#include "results/summary.hpp"

namespace bench {

/// A stored run, as verdicts read it.
struct Night {
  Path folder;
  Summary summary;
  Confirmations confirmations{};

  RunHeader const& header() const { return summary.header; }
};

/// An intended change: from `run` on, what came before it is no baseline for these cases.
struct Acceptance {
  std::string run;
  std::vector<std::string> cases;  ///< Their names.
  std::string reason;
  std::string date;
};

/// All that is stored of one system.
struct History {
  std::string system;
  std::vector<Night> nights;  ///< The oldest first.
  std::vector<Acceptance> acceptances;
  std::vector<std::string> damage;  ///< What is wrong with each file that was passed over.
  bool newest_is_damaged = false;
};

/// Throws `InputError` if its summary is damaged. Other damage is added to `damage`.
Night load_night(Path const& folder, std::vector<std::string>& damage);

History load_history(Path const& system_folder);

void add_acceptance(Path const& system_folder, Acceptance const& acceptance);
void to_json(Json& json, Acceptance const& acceptance);

}  // namespace bench
