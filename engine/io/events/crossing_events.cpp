#include <fmt/format.h>

#include <array>
#include <cmath>

#include "io/events/event_source.hpp"
#include "io/hdf5/reader.hpp"
#include "transport/problem.hpp"

namespace shower {
namespace {

using Numbers = hdf5::Cursor<double>;

struct Length {
  std::string of;
  std::size_t rows;
};

/// The rows of `crossings`, by their event. If there is a group `events`, that lists them all.
class CrossingEvents final : public EventSource {
 public:
  explicit CrossingEvents(std::filesystem::path const& path) : file_(path) {
    Length const rows{event_.name(), event_.size()};
    for (Numbers const* const column : {&particle_, &energy_}) check_length(*column, rows);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      check_length(position_[axis], rows);
      check_length(direction_[axis], rows);
    }
    if (time_) check_length(*time_, rows);
    if (file_.has("crossings/weight")) {
      file_.fail("crossings/weight", "a weight belongs to an event; give it as events/weight");
    }
    auto const lists = [&](auto const& column) {
      if (!column) return;
      if (!table_) table_ = {column->name(), column->size()};
      check_length(*column, *table_);
    };
    lists(listed_);
    lists(number_);
    lists(weight_);
  }

  std::optional<Event> next() override {
    Event event;
    if (!begin(event)) return std::nullopt;
    constexpr std::size_t most_particles = 10'000'000;
    for (std::size_t const first = row_; row_ < event_.size() && event_[row_] == current_; ++row_) {
      if (row_ - first == most_particles)
        fail(fmt::format("it has over {} rows; make the file with a smaller per_event",
                         most_particles));
      add_row(event);
    }
    return event;
  }

  std::optional<double> skim() override {
    Event event;
    if (!begin(event)) return std::nullopt;
    while (row_ < event_.size() && event_[row_] == current_) ++row_;
    return event.weight;
  }

  void fail(std::string_view cause) const override {
    file_.fail(fmt::format("event {}", current_), cause);
  }

 private:
  template<class T = double>
  std::optional<hdf5::Cursor<T>> optional(char const* name) const {
    return file_.has(name) ? std::optional(hdf5::Cursor<T>(file_, name)) : std::nullopt;
  }

  void check_length(auto const& column, Length const& other) const {
    if (column.size() == other.rows) return;
    file_.fail(column.name(),
               fmt::format("it has {} rows, and {} has {}", column.size(), other.of, other.rows));
  }

  [[noreturn]] void fail_row(std::string_view cause) const {
    file_.fail(fmt::format("crossings, row {}", row_), cause);
  }

  /// Goes to the next event, if there is one, and gives it its number and weight.
  bool begin(Event& event) {
    bool const rows_left = row_ < event_.size();
    if (rows_left && !(event_[row_] > current_))
      fail_row("its event is out of order, or below 0; sort the rows by event");
    bool const listed = table_ && place_ < table_->rows;
    if (!listed && !rows_left) return false;
    double const before = current_;
    current_ = !listed ? event_[row_] : listed_ ? (*listed_)[place_] : static_cast<double>(place_);
    if (!(current_ > before && current_ < 0x1p53 && current_ == std::floor(current_))) {
      fail("events must be whole numbers that rise");
    }
    if (table_ && rows_left && (!listed || event_[row_] < current_)) {
      fail_row(fmt::format("its event, {}, has no row in events", event_[row_]));
    }
    event.number = listed && number_ ? (*number_)[place_] : static_cast<std::int64_t>(current_);
    if (weight_) event.weight = (*weight_)[place_];
    if (!std::isfinite(event.weight)) fail("its weight is not a finite number");
    ++place_;
    return true;
  }

  void add_row(Event& event) {
    auto const vector = [&](std::array<Numbers, 3>& columns) {
      return Vec3d{columns[0][row_], columns[1][row_], columns[2][row_]};
    };
    Vec3d const position = vector(position_);
    Vec3d const direction = vector(direction_);
    double const energy = energy_[row_];
    double const time = time_ ? (*time_)[row_] : 0;
    double const given = particle_[row_];
    if (!(std::abs(given) <= INT32_MAX && given != 0 && given == std::floor(given))) {
      fail_row(fmt::format("the particle {} is no PDG code, such as 11, -11 or 22", given));
    }
    if (!(energy >= 0 && energy <= max_event_energy)) {
      fail_row(fmt::format("the energy {:g} is not from 0 to {:g} MeV", energy, max_event_energy));
    }
    if (!(norm(position) <= max_start_coordinate) || !std::isfinite(time))
      fail_row("its place or its time is not finite, or too far");
    if (double const size = norm(direction); !(size > 1e-100 && size < 1e100))
      fail_row("u, v and w give no direction");
    auto const code = static_cast<int>(given);
    std::optional<Particle> const kind = particle_with_code(code);
    if (!kind) event.others.push_back({code, position, direction, energy, time, true});
    if (!kind || energy < min_primary_energy) {
      event.not_simulated[code] += {1, energy};
    } else {
      event.primaries.push_back({position, unit(direction), energy, *kind, 0, 0, time});
    }
  }

  hdf5::Reader file_;
  Numbers event_{file_, "crossings/event"};
  Numbers particle_{file_, "crossings/particle"};
  Numbers energy_{file_, "crossings/energy"};
  std::array<Numbers, 3> position_{
      {{file_, "crossings/x"}, {file_, "crossings/y"}, {file_, "crossings/z"}}};
  std::array<Numbers, 3> direction_{
      {{file_, "crossings/u"}, {file_, "crossings/v"}, {file_, "crossings/w"}}};
  std::optional<Numbers> time_ = optional("crossings/time");
  std::optional<Numbers> listed_ = optional("events/event");
  std::optional<Numbers> weight_ = optional("events/weight");
  std::optional<hdf5::Cursor<std::int64_t>> number_ = optional<std::int64_t>("events/number");
  std::optional<Length> table_;  ///< Of `events`.
  std::size_t row_ = 0;
  std::size_t place_ = 0;  ///< In `events`.
  double current_ = -1;
};

}  // namespace

std::unique_ptr<EventSource> open_crossings(std::filesystem::path const& path) {
  return std::make_unique<CrossingEvents>(path);
}

}  // namespace shower
