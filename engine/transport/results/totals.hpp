#pragma once

#include <array>
#include <cstdint>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

#include "geometry/model.hpp"
#include "transport/results/scores.hpp"
#include "transport/results/sorted_runs.hpp"
#include "transport/results/sparse_cells.hpp"
#include "transport/results/standard_errors.hpp"
#include "transport/scoring/scorer_table.hpp"
#include "transport/source/intake.hpp"

namespace shower {

/// A worker's 64-bit cells are handed over after this much primary energy, long before they fill.
inline constexpr double energy_between_drains = 0x1p31 * units::MeV;

/// The exact tallies of a run, which all workers add to.
class Totals {
 public:
  explicit Totals(std::size_t cell_count);

  /// `cells` holds each group's in turn, and may repeat that any number of times.
  void add(std::span<std::uint64_t const> cells,
           std::span<std::uint64_t const, counter_count> counters);

  void add(SparseCells<std::uint64_t> const& cells,
           std::span<std::uint64_t const, counter_count> counters);

  /// Adds all of `other` but its rows. Its volume i is this one's `volumes[i]`; with none, i.
  void add(Totals const& other, std::span<std::size_t const> volumes = {});

  /// All but the rows, for another process that has the same detector.
  [[nodiscard]] std::vector<std::uint64_t> packed() const;
  void add_packed(std::span<std::uint64_t const> words);

  [[nodiscard]] EventRows& rows() { return *rows_; }
  /// While no worker runs.
  std::unique_ptr<EventRows> take_rows() {
    return std::exchange(rows_, std::make_unique<EventRows>());
  }

  /// Over all groups, in MeV.
  [[nodiscard]] double energy(Cell cell) const {
    return static_cast<double>(total(cell)) / quanta_per_mev;
  }
  [[nodiscard]] std::uint64_t count(Counter counter) const {
    return counters_[static_cast<std::size_t>(counter)];
  }

  /// Throws `InputError` if the events' weights cancel.
  [[nodiscard]] Scores score(model::Detector const& detector, Intake const& intake,
                             std::span<NamedScore const> named = {}) const;
  [[nodiscard]] Scores score(model::Detector const& detector, Beam const& beam) const {
    Intake intake;
    intake.add(beam, 0, beam.primaries());
    return score(detector, intake);
  }

 private:
  using Sum = __int128_t;  ///< A weight may be negative.

  /// Of the sum of the cells, over `unit`.
  [[nodiscard]] Estimate estimate(std::vector<std::size_t> const& cells,
                                  StandardErrors const& errors, double unit) const;
  [[nodiscard]] Sum total(std::size_t cell) const;
  [[nodiscard]] double worst_imbalance(Intake const& intake, std::size_t tallies) const;
  [[nodiscard]] std::string digest() const;

  std::mutex mutex_;
  SparseCells<Sum> cells_;
  std::array<std::uint64_t, counter_count> counters_{};
  std::unique_ptr<EventRows> rows_ = std::make_unique<EventRows>();
};

}  // namespace shower
