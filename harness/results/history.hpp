#pragma once

#include <set>
#include <string>
#include <vector>

#include "results/old_executable.hpp"
#include "results/summary.hpp"

namespace bench {

/// A stored run, as verdicts read it.
struct Night {
  Path folder;
  Summary summary;
  Confirmations confirmations{};
  References references{};
  /// The rows whose own files a verdict has asked for. `prune` keeps those.
  mutable std::set<CaseSummary const*> consulted{};

  RunHeader const& header() const { return summary.header; }
};

/// A case on one night.
struct Sighting {
  Night const* night;
  CaseSummary const* row;

  RunHeader const& header() const { return night->header(); }

  /// The SHA-256 of its executable.
  std::optional<std::string> program() const { return header().sha256_of(row->key.engine); }

  /// Null if that night has none.
  Confirmation const* confirmation() const { return find_in(night->confirmations); }
  CaseResult const* reference() const { return find_in(night->references.physics); }
  CaseResult const* memory_reference() const { return find_in(night->references.memory); }

 private:
  template<class Value>
  Value const* find_in(std::map<std::string, Value> const& by_name) const {
    auto const found = by_name.empty() ? by_name.end() : by_name.find(row->key.name());
    return found == by_name.end() ? nullptr : &found->second;
  }
};

/// An intended change: each case's newest result up to `run` is its baseline from then on.
struct Acceptance {
  std::string run;
  std::vector<std::string> cases;  ///< Their names.
  std::string reason;
  std::string date;
  std::vector<std::string> aspects{};  ///< None: all.
  std::vector<std::string> retired{};  ///< Those of `cases` that are no longer expected to run.
};

/// All that is stored of one system.
struct History {
  std::string system;
  std::vector<Night> nights;  ///< The oldest first.
  std::vector<Acceptance> acceptances;
  std::vector<std::string> damage;  ///< What is wrong with each file that was passed over.
  std::string last_damaged_run;     ///< The newest that cannot be read, if any.

  bool newest_is_damaged() const {
    return last_damaged_run > (nights.empty() ? "" : nights.back().header().run);
  }
};

/// Throws `InputError` if its summary is damaged. Other damage is added to `damage`.
Night load_night(Path const& folder, std::vector<std::string>& damage);

History load_history(Path const& system_folder);

void add_acceptance(Path const& system_folder, Acceptance const& acceptance);

/// Withdraws the last one, and returns it. Throws `InputError` if there is none.
Acceptance withdraw_acceptance(Path const& system_folder);

void fields(Fields& field, Acceptance& acceptance);

}  // namespace bench
