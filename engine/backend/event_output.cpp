#include "backend/event_output.hpp"

#include "backend/profiling/ranges.hpp"
#include "core/parallel.hpp"
#include "transport/actions/actions.hpp"

namespace shower {

void EventOutput::add(Slice slice, std::vector<Stretch> stretches,
                      std::unique_ptr<EventRows> rows) {
  wait();
  writing_ = std::async(std::launch::async,
                        [this, slice = std::move(slice), stretches = std::move(stretches),
                         rows = std::move(rows)] { write(slice, stretches, *rows); });
}

void EventOutput::close() {
  wait();
  NamedRange const range("close files");
  writer_.close();
}

void EventOutput::wait() {
  NamedRange const range("wait for the writer");
  if (writing_.valid()) writing_.get();
}

void EventOutput::write(Slice const& slice, std::vector<Stretch> const& stretches,
                        EventRows& rows) {
  NamedRange const range("write events from", slice.first_event);
  // A block is a small part of a slice, and stays in the cache.
  constexpr std::size_t block_bytes = 1 << 21;
  std::size_t const bytes = rows.bytes() + slice.events * sizeof(EventBlock::Label);
  std::uint64_t const step = slice.events / std::max<std::size_t>(bytes / block_bytes, 8) + 1;
  block_.origin = slice.first_event;
  block_.readout = setup_.readout();
  auto const take_before = [&](std::uint64_t event) {
    rows.hits.take_before(event, block_.hits);
    rows.crossings.take_before(event, block_.crossings);
  };
  for (Stretch const& stretch : stretches) {
    take_before(stretch.begin);  // Of events that a stop left unfinished.
    std::uint64_t const last = stretch.finished_end(slice);
    for (std::uint64_t begin = stretch.begin; begin < last; begin += step) {
      std::uint64_t const end = std::min(begin + step, last);
      take_before(end);
      label(slice, begin, end);
      writer_.write(block_);
    }
  }
}

void EventOutput::label(Slice const& slice, std::uint64_t begin, std::uint64_t end) {
  block_.first = slice.first_event + begin;
  block_.events.clear();
  for (std::uint64_t event = begin; event < end; ++event) {
    if (slice.labels.empty()) {
      block_.events.push_back({static_cast<std::int64_t>(slice.first_event + event), 1,
                               static_cast<double>(beam_.per_event) * beam_.energy});
      continue;
    }
    double energy = 0;
    for (std::uint64_t i = slice.start_of(event); i < slice.start_of(event + 1); ++i) {
      energy += slice.list[i - slice.first].energy;
    }
    block_.events.push_back({slice.labels[event].number, slice.labels[event].weight, energy});
  }
  if (!slice.labels.empty() || !beam_.varies_in_energy()) return;
  // The gun's energies are drawn again, which costs less than to bring them back from a card.
  World const world = setup_.world();
  std::size_t const least = 20'000 / beam_.per_event + 1;
  for_each_in_stretches(block_.events.size(), least, available_cores(), [&](std::size_t i) {
    double& energy = block_.events[i].energy = 0;
    std::uint64_t const first = slice.start_of(begin + i);
    for (std::uint64_t j = 0; j < beam_.per_event; ++j) energy += energy_of(world, first + j);
  });
}

}  // namespace shower
