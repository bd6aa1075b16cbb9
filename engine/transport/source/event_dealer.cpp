#include "transport/source/event_dealer.hpp"

#include <algorithm>

#include "core/random.hpp"
#include "transport/results/dose_tally.hpp"
#include "transport/results/totals.hpp"

namespace shower {

namespace {

/// By chance, so that no order in a file evens the classes out. The first few each get their own.
std::size_t class_of(std::uint64_t place, std::size_t classes) {
  constexpr std::uint64_t apart = 16;
  if (place < apart) return place % classes;
  return Rng(0, 0, place).branch() % classes;
}

}  // namespace

std::size_t EventSample::classes() const {
  if (passes == 1) return group_count;
  return std::clamp<std::uint64_t>(events.value_or(group_count), 1, group_count / 2);
}

void EventDealer::deal(Event& event, std::uint64_t place, std::uint64_t pass) {
  if (place != place_) first_primary_ = place == 0 ? 0 : first_primary_ + primaries_;
  place_ = place;
  primaries_ = event.primaries.size();

  std::size_t const classes = sample_.classes();
  event.group = class_of(place, classes) + classes * (pass % (group_count / classes));
  // Multiples of the golden ratio keep the passes' numbers far apart. The top byte is the group's.
  std::uint64_t serial = first_primary_ + (pass * 0x9e3779b97f4a7c15 >> 9);
  for (Primary& primary : event.primaries) primary.number = serial++ * group_count + event.group;

  if (sample_.largest_weight) event.relative_weight = event.weight / *sample_.largest_weight;
  event.ends_dose_batch =
      place >= sample_.first && ends_dose_batch(event, place - sample_.first, pass);
}

/// A batch holds whole events with all their passes, unless that would overfill the mesh's cells.
bool EventDealer::ends_dose_batch(Event const& event, std::uint64_t place, std::uint64_t pass) {
  constexpr std::uint64_t batches = DoseTally::usual_batches;
  for (Primary const& primary : event.primaries) {
    batch_energy_ += primary.energy + 2 * electron_mass<>;
  }
  for (OtherParticle const& other : event.others) batch_energy_ += other.energy;
  // A pipe's length is not known, so its batches grow.
  bool const is_full =
      sample_.events ? (place + 1) * batches / *sample_.events > place * batches / *sample_.events
                     : place - batch_start_ >= 4 * batch_start_ / batches;
  bool const is_last_pass = pass + 1 == sample_.passes;
  if (!(is_last_pass && is_full) && batch_energy_ < (is_last_pass ? 1 : 2) * energy_between_drains)
    return false;
  batch_start_ = place + (is_last_pass ? 1 : 0);
  batch_energy_ = 0;
  return true;
}

}  // namespace shower
