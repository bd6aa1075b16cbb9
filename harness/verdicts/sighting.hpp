#pragma once

#include "results/history.hpp"

namespace bench {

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

}  // namespace bench
