#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "transport/events.hpp"
#include "transport/problem.hpp"

namespace shower {

namespace hepmc {
class Records;
}

/// Streams the events of a HepMC file, in its ASCII format 2 or 3.
class EventFile {
 public:
  explicit EventFile(EventRequest request);
  EventFile(EventFile const&) = delete;
  EventFile& operator=(EventFile const&) = delete;
  ~EventFile();

  /// None after the last. Throws `InputError`, naming the file and the line.
  std::optional<Event> next();

 private:
  std::optional<Event> next_in_pass();

  EventRequest request_;
  std::unique_ptr<hepmc::Records> records_;
  std::uint64_t pass_ = 0;
  std::uint64_t given_ = 0;  ///< In this pass.
  /// The first pass's events, while they are few: later passes then cost no reading.
  std::vector<Event> kept_;
  std::size_t kept_size_ = 0;
};

}  // namespace shower
