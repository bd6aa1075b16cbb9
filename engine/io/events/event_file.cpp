#include "io/events/event_file.hpp"

#include <cmath>
#include <utility>

#include "core/error.hpp"
#include "io/hdf5/reader.hpp"
#include "io/input/input.hpp"

namespace shower {
namespace {

/// Events and their particles.
constexpr std::size_t most_kept_items = 1 << 18;

std::unique_ptr<EventSource> open_events(std::filesystem::path const& path) {
  if (path.extension() == ".gz" && is_hdf5_name(path.stem())) {
    throw InputError("{}: HDF5 cannot be read while it is gzipped; unzip it first", path.string());
  }
  return hdf5::is_hdf5(path) ? open_crossings(path) : open_hepmc(path);
}

/// `events` are those from `first` on.
void check_length(EventRequest const& request, std::uint64_t first, std::uint64_t events) {
  std::string const part =
      first == 0 ? "" : fmt::format(" from primaries.first_event, {}, on", first);
  if (events == 0) throw InputError("{}: the file has no events{}", request.file.string(), part);
  if (events < request.events.value_or(0)) {
    throw InputError("{}: primaries.events asks for {}, and the file has {}{}",
                     request.file.string(), *request.events, events, part);
  }
}

EventSample survey(EventRequest const& request, std::uint64_t first) {
  if (!std::filesystem::is_regular_file(request.file))
    return {request.events, request.passes, {}, first};
  std::unique_ptr<EventSource> const source = open_events(request.file);
  for (std::uint64_t passed = 0; passed < first; ++passed) {
    if (!source->skim()) check_length(request, first, 0);
  }
  std::uint64_t events = 0;
  double lowest = HUGE_VAL;
  double highest = -HUGE_VAL;
  for (; events != request.events; ++events) {
    std::optional<double> const weight = source->skim();
    if (!weight) break;
    lowest = std::min(lowest, *weight);
    highest = std::max(highest, *weight);
  }
  check_length(request, first, events);
  return {events, request.passes,
          lowest == highest ? std::nullopt : std::optional(std::max(-lowest, highest)), first};
}

}  // namespace

EventFile::EventFile(EventRequest request, Order order, std::uint64_t first)
    : request_(std::move(request)),
      order_(order),
      sample_(survey(request_, first)),
      source_(open_events(request_.file)) {
  // A primary's random numbers depend on how many come before it in the file.
  for (std::uint64_t place = 0; place < first; ++place) {
    std::optional<Event> event = source_->next();
    if (!event) check_length(request_, first, 0);
    dealer_.deal(event.value(), place, 0);
  }
}

std::optional<Event> EventFile::next() {
  return order_ == Order::by_pass ? next_by_pass() : next_by_event();
}

std::optional<Event> EventFile::next_by_pass() {
  while (pass_ < request_.passes) {
    if (std::optional<Event> event = read()) {
      if (pass_ == 0 && request_.passes > 1 && kept_size_ <= most_kept_items) {
        kept_size_ += 1 + event->primaries.size() + event->others.size();
        kept_.push_back(*event);
      }
      dealer_.deal(*event, sample_.first + place_++, pass_);
      return event;
    }
    place_ = 0;
    source_.reset();
    if (++pass_ == request_.passes || kept_size_ <= most_kept_items) continue;
    if (!std::filesystem::is_regular_file(request_.file)) {
      throw InputError("{}: a pipe this long cannot have several passes; save it as a file",
                       request_.file.string());
    }
    source_ = open_events(request_.file);
  }
  return std::nullopt;
}

std::optional<Event> EventFile::next_by_event() {
  if (pass_ == 0) {
    std::optional<Event> first = read();
    if (!first) return std::nullopt;
    kept_ = {*std::move(first)};
  }
  Event event = kept_.front();
  dealer_.deal(event, sample_.first + place_, pass_);
  pass_ = (pass_ + 1) % request_.passes;
  if (pass_ == 0) ++place_;
  return event;
}

std::optional<Event> EventFile::read() {
  if (!source_) return place_ < kept_.size() ? std::optional(kept_[place_]) : std::nullopt;
  // A file that is still being written ends where it did when it was skimmed.
  if (place_ == sample_.events) return std::nullopt;
  std::optional<Event> event = source_->next();
  if (!event) {
    check_length(request_, sample_.first, place_);
    return std::nullopt;
  }
  first_weight_ = first_weight_.value_or(event->weight);
  if (!sample_.largest_weight && event->weight != first_weight_) {
    source_->fail(
        "its weight differs from the first event's, and the largest weight "
        "in a pipe cannot be known beforehand; save the events as a file");
  }
  return event;
}

}  // namespace shower
