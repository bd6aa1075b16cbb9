#pragma once

#include "engines/engine.hpp"

namespace bench {

struct Success {
  std::vector<Sample> samples;  ///< One for each instance.
  JsonNode result;              ///< Of the first.

  /// The transport time, averaged over the instances.
  double seconds() const { return sum_of(samples, &Sample::transport_seconds) / samples.size(); }
};

struct Failure {
  Status status = Status::failed;
  std::string message;
  std::optional<FailedProcess> process{};
};

/// Runs each instance of a job in a process of its own, all at once. `meanwhile` is called several
/// times a second. Throws a `Failure`. Neither that nor the success holds a private path.
Success execute(Job const& job, Work const& work, Seconds timeout,
                std::function<void()> const& meanwhile = {});

/// On the slot's cores and card.
Command in_slot(Command command, Slot const& slot);

/// The folders that no stored text should name.
std::vector<Path> private_folders(Job const& job);

/// Why the job cannot start, if it cannot: it is `missing` or `unsupported`.
std::optional<Failure> find_obstacle(Job const& job);

/// Whether a program's messages tell of a lack of memory.
bool lacks_memory(std::string_view messages);

}  // namespace bench
