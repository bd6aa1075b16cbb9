#include <array>
#include <map>

#include "io/outputs/event_table.hpp"
#include "io/outputs/writers.hpp"
#include "transport/scoring/crossings.hpp"

namespace shower {
namespace {

class CrossingsHdf5 final : public EventWriter {
 public:
  CrossingsHdf5(OutputFile& file, Problem const& problem, model::Detector const& detector)
      : file_(file), rows_of_volumes_(detector.volumes.size()) {
    event_.limit_to(last_event(problem));
    particle_.limit_to(INT32_MAX);
    volume_.limit_to(INT32_MAX);
    std::vector<Screen> const screens = screens_of(detector, problem.crossings->volumes);
    std::map<std::string, std::int64_t> rows;
    for (std::size_t i = 0; i < screens.size(); ++i) {
      if (!screens[i].chosen) continue;
      auto const [entry, is_new] = rows.emplace(detector.volumes[i].name, rows.size());
      rows_of_volumes_[i] = entry->second;
      if (is_new) names_.add(entry->first);
    }
  }

  void write(EventBlock const& block) override {
    events_.add(block);
    for (CrossingRow const& row : block.crossings) {
      event_.add(static_cast<std::int64_t>(block.origin + row.event()));
      particle_.add(row.code);
      volume_.add(rows_of_volumes_[row.volume]);
      energy_.add(row.energy);
      time_.add(row.time);
      for (std::size_t axis = 0; axis < 3; ++axis) {
        position_[axis].add(row.position[axis]);
        direction_[axis].add(row.direction[axis]);
      }
    }
  }

  void close() override { file_.close(); }

 private:
  hdf5::Writer file_;
  std::vector<std::int64_t> rows_of_volumes_;
  EventTable events_{file_};
  Wholes event_{file_, "crossings/event"};
  Wholes particle_{file_, "crossings/particle"};
  Wholes volume_{file_, "crossings/volume"};
  Reals energy_{file_, "crossings/energy"};
  Reals time_{file_, "crossings/time"};
  std::array<Reals, 3> position_{
      {{file_, "crossings/x"}, {file_, "crossings/y"}, {file_, "crossings/z"}}};
  std::array<Reals, 3> direction_{
      {{file_, "crossings/u"}, {file_, "crossings/v"}, {file_, "crossings/w"}}};
  Texts names_{file_, "volumes/name"};
};

}  // namespace

std::unique_ptr<EventWriter> make_crossings_hdf5(OutputFile& file, Problem const& problem,
                                                 model::Detector const& detector) {
  return std::make_unique<CrossingsHdf5>(file, problem, detector);
}

}  // namespace shower
