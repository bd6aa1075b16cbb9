#include "io/events/event_file.hpp"

#include <cmath>
#include <utility>

#include "io/events/final_state.hpp"

namespace shower {
namespace {

/// Events and their particles.
constexpr std::size_t most_kept_items = 1 << 18;

void check_length(EventRequest const& request, std::uint64_t events) {
  if (events == 0) throw InputError("{}: the file has no events", request.file.string());
  if (events < request.events.value_or(0)) {
    throw InputError("{}: primaries.events asks for {}, and the file has {}", request.file.string(),
                     *request.events, events);
  }
}

EventSample survey(EventRequest const& request) {
  if (!std::filesystem::is_regular_file(request.file)) return {request.events, request.passes};
  hepmc::Records records(request.file);
  std::uint64_t events = 0;
  double lowest = HUGE_VAL;
  double highest = -HUGE_VAL;
  std::optional<hepmc::Record> unweighted;
  for (; events != request.events; ++events) {
    std::optional<hepmc::Record> const record = records.skim();
    if (!record) break;
    lowest = std::min(lowest, record->weight);
    highest = std::max(highest, record->weight);
    if (!record->states_weight && !unweighted) unweighted = record;
  }
  if (unweighted && lowest < highest) records.fail(*unweighted, "it has no weight, and others do");
  check_length(request, events);
  return {events, request.passes,
          lowest == highest ? std::nullopt : std::optional(std::max(-lowest, highest))};
}

}  // namespace

EventFile::EventFile(EventRequest request, Order order)
    : request_(std::move(request)),
      order_(order),
      sample_(survey(request_)),
      records_(std::make_unique<hepmc::Records>(request_.file)) {}

EventFile::~EventFile() = default;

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
      dealer_.deal(*event, place_++, pass_);
      return event;
    }
    place_ = 0;
    records_.reset();
    if (++pass_ == request_.passes || kept_size_ <= most_kept_items) continue;
    if (!std::filesystem::is_regular_file(request_.file)) {
      throw InputError("{}: a pipe this long cannot have several passes; save it as a file",
                       request_.file.string());
    }
    records_ = std::make_unique<hepmc::Records>(request_.file);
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
  dealer_.deal(event, place_, pass_);
  pass_ = (pass_ + 1) % request_.passes;
  if (pass_ == 0) ++place_;
  return event;
}

std::optional<Event> EventFile::read() {
  if (!records_) return place_ < kept_.size() ? std::optional(kept_[place_]) : std::nullopt;
  // A file that is still being written ends where it did when it was skimmed.
  if (place_ == sample_.events) return std::nullopt;
  std::optional<hepmc::Record> const record = records_->next();
  if (!record) {
    check_length(request_, place_);
    return std::nullopt;
  }
  first_weight_ = first_weight_.value_or(record->weight);
  if (!sample_.largest_weight && record->weight != first_weight_) {
    records_->fail(*record,
                   "its weight differs from the first event's, and the largest weight "
                   "in a pipe cannot be known beforehand; save the events as a file");
  }
  return hepmc::final_state(*record, *records_);
}

}  // namespace shower
