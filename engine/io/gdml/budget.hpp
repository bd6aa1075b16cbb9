#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_set>

#include "core/error.hpp"

namespace shower::gdml {

/// Input past a limit. Unlike other faults, it stops the reading even in an unused definition.
class LimitError : public InputError {
 public:
  using InputError::InputError;
};

/// A solid past a limit. That matters only if it is used, or if Geant4 will build it.
class OversizeError : public InputError {
 public:
  using InputError::InputError;
};

enum class Resource {
  bytes,
  xml_items,
  files,
  definitions,
  solids,
  faces,
  edge_pairs,
  written_volumes,
  volumes,
  faults,
  written_placements,
  placements,
  operands,
  count
};

/// What the files of one geometry have used of the totals in limits.hpp.
class Budget {
 public:
  /// False if that is more than is left. The amount is real because it may be absurd.
  [[nodiscard]] bool spend(Resource resource, double amount);

  [[nodiscard]] double spent(Resource resource) const {
    return spent_.at(static_cast<std::size_t>(resource));
  }

  /// The cause to report when `spend` fails.
  static std::string excess(Resource resource);

  /// Prints each warning once, and none after `max_warnings` calls.
  void warn(std::string const& message);
  [[nodiscard]] bool takes_warnings() const;
  void silence();

 private:
  std::array<double, static_cast<std::size_t>(Resource::count)> spent_{};
  std::size_t warnings_ = 0;
  std::unordered_set<std::string> printed_;
};

}  // namespace shower::gdml
