#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "io/events/event_source.hpp"
#include "transport/problem.hpp"
#include "transport/source/event_dealer.hpp"

namespace shower {

/// Streams the events of a HepMC file, or of a file of crossings.
class EventFile {
 public:
  /// A dose mesh takes its errors from consecutive batches, and so needs each event's passes
  /// together.
  enum class Order { by_pass, by_event };

  /// Skims the file for its events' number and weights, unless it is a pipe. Events before
  /// `first` do not run; there is then one pass.
  explicit EventFile(EventRequest request, Order order = Order::by_pass, std::uint64_t first = 0);
  explicit EventFile(Problem const& problem)
      : EventFile(problem.events.value(), problem.dose ? Order::by_event : Order::by_pass,
                  problem.first_event) {}
  EventFile(EventFile const&) = delete;
  EventFile& operator=(EventFile const&) = delete;
  ~EventFile() = default;

  [[nodiscard]] EventSample const& sample() const { return sample_; }

  /// None after the last. Throws `InputError`, naming the file and the place.
  std::optional<Event> next();

 private:
  std::optional<Event> next_by_pass();
  std::optional<Event> next_by_event();
  /// The event at `place_`, which counts from the first that runs.
  std::optional<Event> read();

  EventRequest request_;
  Order order_;
  EventSample sample_;
  EventDealer dealer_{sample_};
  std::unique_ptr<EventSource> source_;
  // Of the next event.
  std::uint64_t pass_ = 0;
  std::uint64_t place_ = 0;
  std::optional<double> first_weight_;
  /// The first pass's events, while they are few: later passes then cost no reading.
  std::vector<Event> kept_;
  std::size_t kept_size_ = 0;
};

}  // namespace shower
