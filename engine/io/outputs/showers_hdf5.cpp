#include <array>

#include "io/outputs/event_table.hpp"
#include "io/outputs/writers.hpp"

namespace shower {
namespace {

/// In the layout of the CaloChallenge.
class ShowersHdf5 final : public EventWriter {
 public:
  ShowersHdf5(OutputFile& file, Problem const& problem)
      : cells_(problem.shower_grid->cell_count()), file_(file) {
    GridRequest const& grid = *problem.shower_grid;
    auto const set = [&](char const* name, auto... values) {
      file_.set_attribute(name, std::array{static_cast<double>(values)...});
    };
    set("origin", grid.origin.x, grid.origin.y, grid.origin.z);
    set("axis", grid.axis.x, grid.axis.y, grid.axis.z);
    set("length", grid.length);
    set("radius", grid.radius);
    set("cells", grid.cells[0], grid.cells[1], grid.cells[2]);
    if (problem.events) weights_.emplace(file_, "weights", 1);
  }

  void write(EventBlock const& block) override {
    auto hit = block.hits.begin();
    std::uint64_t event = block.first - block.origin;
    for (EventBlock::Label const& label : block.events) {
      energies_.add(label.energy);
      if (weights_) weights_->add(label.weight);
      std::span<double> const row = showers_.add_row(cells_);
      for (; hit != block.hits.end() && hit->event() == event; ++hit) {
        if (hit->kind() == ChannelHit::grid_cell) row[hit->channel()] = hit->value();
      }
      ++event;
    }
  }

  void close() override { file_.close(); }

 private:
  std::size_t cells_;
  hdf5::Writer file_;
  Reals showers_{file_, "showers", cells_};
  Reals energies_{file_, "incident_energies", 1};
  std::optional<Reals> weights_;
};

}  // namespace

std::unique_ptr<EventWriter> make_showers_hdf5(OutputFile& file, Problem const& problem,
                                               model::Detector const& /*detector*/) {
  return std::make_unique<ShowersHdf5>(file, problem);
}

}  // namespace shower
