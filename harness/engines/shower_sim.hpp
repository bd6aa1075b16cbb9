#pragma once

#include <vector>

#include "engines/engine.hpp"

namespace bench {

/// Drives `shower-sim`, or any program that takes its input and gives its result.
class ShowerSim : public Engine {
 public:
  /// Throws `InputError` if there is no such program. One that cannot describe itself is still
  /// given every case, so that a broken build is on record as such.
  ShowerSim(Path const& program, Seconds timeout);

  std::optional<JsonNode> build() const override { return build_; }
  bool supports(Case const& key) const override;
  Outcome run(Job const& job, std::int64_t primaries, Seconds timeout) const override;

 private:
  Path program_;
  std::optional<JsonNode> build_;
  std::vector<std::string> modes_{mode_names.begin(), mode_names.end()};
};

}  // namespace bench
