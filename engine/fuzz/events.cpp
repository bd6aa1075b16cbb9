#include "fuzz/fuzz.hpp"
#include "io/events/event_file.hpp"

void shower::fuzz::parse(std::string_view input) {
  EventRequest request;
  request.file = write("events.hepmc", input);
  EventFile file(request);
  while (std::optional<Event> const event = file.next()) {
    for (auto const& primary : event->primaries) {
      require(is_finite(primary.position) && std::abs(norm(primary.direction) - 1) < 1e-9 &&
                  primary.energy >= min_primary_energy && primary.energy <= max_event_energy,
              "a primary cannot be transported");
    }
  }
}
