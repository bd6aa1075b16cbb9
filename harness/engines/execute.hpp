#pragma once

#include <variant>

#include "engines/engine.hpp"

namespace bench {

struct Success {
  std::vector<Sample> samples;  ///< One for each instance.
  JsonNode result;              ///< Of the first.

  /// The transport time, averaged over the instances.
  double seconds() const;
};

struct Failure {
  Status status = Status::failed;
  std::string message;
  std::optional<FailedProcess> process{};
};

/// It holds no private path.
using Outcome = std::variant<Success, Failure>;

/// Runs each instance of a job in a process of its own, all at once.
Outcome execute(Job const& job, Work const& work, Seconds timeout);

/// Why the job cannot start, if it cannot: it is `missing` or `unsupported`.
std::optional<Failure> find_obstacle(Job const& job);

/// Whether a program's messages tell of a lack of memory.
bool lacks_memory(std::string_view messages);

}  // namespace bench
