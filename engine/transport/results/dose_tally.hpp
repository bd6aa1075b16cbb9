#pragma once

#include <map>
#include <mutex>
#include <span>
#include <vector>

#include "geometry/model.hpp"
#include "transport/problem.hpp"
#include "transport/results/scores.hpp"
#include "transport/scoring/dose_mesh.hpp"

namespace shower {

/// The exact sums of a dose mesh. A mesh is too large to keep for each group of primaries, so the
/// run goes in batches, one after the other, whose spread gives the errors.
class DoseTally {
 public:
  /// How many batches a run should have.
  static constexpr std::uint64_t usual_batches = 16;
  /// The primaries in a gun's batch of this index. A long run starts with two shorter than the
  /// `usual`, so that it has errors even if it is stopped early.
  static std::uint64_t batch_size(Beam const& gun, std::uint64_t usual, std::uint64_t index);

  /// Throws `InputError` if the request names no grid and the detector's phantom gives none.
  /// The batches are `of_events` if it is a file's events, and not primaries, that are independent.
  DoseTally(model::Detector const& detector, DoseRequest const& request, bool of_events = false);

  /// For the workers of the open batch, which must deposit under 2^33 MeV.
  [[nodiscard]] DoseView view() { return {grid_, volume_, open_.data()}; }

  /// Call it while no worker adds to `view`. `more` is a device's share of the batch, or empty.
  /// `size` counts its primaries, each with its event's relative weight.
  void end_batch(double size, std::span<std::uint64_t const> more, int threads);

  /// Moves a part of the open batch, and of `more`, to another process that has the same mesh.
  [[nodiscard]] std::vector<std::uint64_t> take_open(std::size_t part,
                                                     std::span<std::uint64_t const> more);
  void add_open(std::span<std::uint64_t const> words);

  /// A gun's ended batches in parts, for another process that has the same mesh.
  [[nodiscard]] std::size_t part_count() const { return sums_.size() / part_size + 1; }
  [[nodiscard]] std::vector<std::uint64_t> packed(std::size_t part) const;
  void add_packed(std::size_t part, std::span<std::uint64_t const> words);

  [[nodiscard]] VoxelGrid const& grid() const { return grid_; }
  [[nodiscard]] bool is_on_phantom() const { return volume_ != no_index; }
  [[nodiscard]] std::uint64_t batches() const { return batches_; }

  /// In MeV per primary: of a cell, and of a plane of cells across the request's curve.
  [[nodiscard]] Estimate cell(std::size_t index) const;
  [[nodiscard]] Estimate plane(std::size_t index) const { return cell(grid_.count() + index); }

  /// Goes on with `hash` over the cells' sums, which do not depend on the batches.
  [[nodiscard]] std::uint64_t digest(std::uint64_t hash) const;

 private:
  static constexpr std::size_t part_size = 1 << 20;

  struct Sum {
    std::uint64_t quanta = 0;  ///< The low word.
    double squares = 0;        ///< Of each batch's quanta; for a gun, over its size.
  };

  void add(std::size_t index, Sum const& more, std::int64_t high_word);
  [[nodiscard]] std::int64_t high_word(std::size_t index) const;

  VoxelGrid grid_;
  std::uint32_t volume_ = no_index;
  std::optional<int> curve_axis_;
  std::vector<std::uint64_t> open_;
  std::vector<Sum> sums_;         ///< The cells', then the planes'.
  std::vector<double> products_;  ///< Likewise, for events: of each batch's quanta and its size.
  std::mutex mutex_;
  std::map<std::size_t, std::int64_t> high_words_;
  double size_ = 0;
  double size_squares_ = 0;
  std::uint64_t batches_ = 0;
};

}  // namespace shower
