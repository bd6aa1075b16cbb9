#include "io/event_file.hpp"

#include <utility>

#include "io/hepmc/final_state.hpp"

namespace shower {
namespace {

/// Events and their particles.
constexpr std::size_t most_kept_items = 1 << 18;

}  // namespace

EventFile::EventFile(EventRequest request)
    : request_(std::move(request)), records_(std::make_unique<hepmc::Records>(request_.file)) {}

EventFile::~EventFile() = default;

std::optional<Event> EventFile::next() {
  while (pass_ < request_.passes) {
    if (std::optional<Event> event = next_in_pass()) {
      ++given_;
      return event;
    }
    if (given_ == 0) throw InputError("{}: the file has no events", request_.file.string());
    if (given_ < request_.events.value_or(0)) {
      throw InputError("{}: primaries.events asks for {}, and the file has {}",
                       request_.file.string(), *request_.events, given_);
    }
    given_ = 0;
    records_.reset();
    if (++pass_ < request_.passes && kept_size_ > most_kept_items) {
      records_ = std::make_unique<hepmc::Records>(request_.file);
    }
  }
  return std::nullopt;
}

std::optional<Event> EventFile::next_in_pass() {
  if (!records_) return given_ < kept_.size() ? std::optional(kept_[given_]) : std::nullopt;
  if (given_ == request_.events) return std::nullopt;
  std::optional<hepmc::Record> const record = records_->next();
  if (!record) return std::nullopt;
  Event event = hepmc::final_state(*record, *records_);
  if (request_.passes > 1 && kept_size_ <= most_kept_items) {
    kept_size_ += 1 + event.primaries.size() + event.others.size();
    kept_.push_back(event);
  }
  return event;
}

}  // namespace shower
