#include "transport/results/dose_tally.hpp"

#include <bit>
#include <utility>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "transport/scoring/tally.hpp"

namespace shower {

DoseTally::DoseTally(model::Detector const& detector, DoseRequest const& request, bool of_events)
    : curve_axis_(request.curve_axis) {
  if (auto const& box = request.box) {
    auto const [cells, size, centre] = *box;
    grid_ =
        VoxelGrid::around(centre, cells, {size.x / cells.x, size.y / cells.y, size.z / cells.z});
  } else if (detector.phantom && detector.phantom->copies == 1) {
    grid_ = detector.phantom->voxels->grid;
    volume_ = static_cast<std::uint32_t>(detector.phantom->volume);
  } else {
    throw InputError(R"(dose: give its "size" and "cells"; only a phantom that is placed once )"
                     "lends it a grid");
  }
  open_.resize(grid_.count());
  sums_.resize(grid_.count() + (curve_axis_ ? grid_.counts[*curve_axis_] : 0));
  if (of_events) products_.resize(sums_.size());
}

std::uint64_t DoseTally::batch_size(Beam const& gun, std::uint64_t usual, std::uint64_t index) {
  constexpr std::uint64_t short_batches = 2;
  constexpr double long_batch = 0x1p26 * units::MeV;
  if (index >= short_batches || static_cast<double>(usual) * (gun.energy + units::MeV) < long_batch)
    return usual;
  std::uint64_t const cycle = std::max<std::size_t>(gun.particles.size() + gun.names.size(), 1);
  return std::min((usual >> 6 * (short_batches - index)) / cycle * cycle + cycle, usual);
}

void DoseTally::add(std::size_t index, Sum const& more, std::int64_t high_word) {
  Sum& sum = sums_[index];
  sum.squares += more.squares;
  if ((sum.quanta += more.quanta) < more.quanta) ++high_word;
  if (high_word == 0) return;
  std::scoped_lock const lock(mutex_);
  if ((high_words_[index] += high_word) == 0) high_words_.erase(index);
}

void DoseTally::end_batch(double size, std::span<std::uint64_t const> more, int threads) {
  size_ += size;
  size_squares_ += size * size;
  ++batches_;
  double const factor = products_.empty() ? 1 / size : 1;
  auto const add_batch = [&](std::size_t index, std::uint64_t quanta) {
    // An event's weight may be negative.
    auto const amount = products_.empty() ? static_cast<double>(quanta)
                                          : static_cast<double>(static_cast<std::int64_t>(quanta));
    add(index, {quanta, factor * math::square(amount)}, amount < 0 ? -1 : 0);
    if (!products_.empty()) products_[index] += amount * size;
  };
  std::vector<std::atomic<std::uint64_t>> planes(sums_.size() - open_.size());
  for_each_index(part_count(), threads, [&](std::size_t part) {
    std::vector<std::uint64_t> own(planes.size());
    std::size_t const end = std::min((part + 1) * part_size, open_.size());
    for (std::size_t index = part * part_size; index < end; ++index) {
      std::uint64_t quanta = more.empty() ? 0 : more[index];
      if (open_[index] != 0) quanta += std::exchange(open_[index], 0);
      if (quanta == 0) continue;
      add_batch(index, quanta);
      if (curve_axis_) own[grid_.voxel_at(index)[*curve_axis_]] += quanta;
    }
    for (std::size_t i = 0; i < own.size(); ++i) planes[i] += own[i];
  });
  for (std::size_t i = 0; i < planes.size(); ++i) add_batch(open_.size() + i, planes[i]);
}

/// Each cell in use, as its index and its quanta.
std::vector<std::uint64_t> DoseTally::take_open(std::size_t part,
                                                std::span<std::uint64_t const> more) {
  std::vector<std::uint64_t> words;
  for (std::size_t i = part * part_size; i < std::min((part + 1) * part_size, open_.size()); ++i) {
    std::uint64_t const quanta = std::exchange(open_[i], 0) + (more.empty() ? 0 : more[i]);
    if (quanta != 0) words.insert(words.end(), {i, quanta});
  }
  return words;
}

void DoseTally::add_open(std::span<std::uint64_t const> words) {
  for (; !words.empty(); words = words.subspan(2)) open_[words[0]] += words[1];
}

std::int64_t DoseTally::high_word(std::size_t index) const {
  auto const found = high_words_.find(index);
  return found == high_words_.end() ? 0 : found->second;
}

/// The size and the batches; then, for each sum in use, its index, two words and squares.
std::vector<std::uint64_t> DoseTally::packed(std::size_t part) const {
  std::vector<std::uint64_t> words = {std::bit_cast<std::uint64_t>(size_), batches_};
  for (std::size_t i = part * part_size; i < std::min((part + 1) * part_size, sums_.size()); ++i) {
    auto const [quanta, squares] = sums_[i];
    if (squares == 0) continue;
    words.insert(words.end(), {i, quanta, static_cast<std::uint64_t>(high_word(i)),
                               std::bit_cast<std::uint64_t>(squares)});
  }
  return words;
}

void DoseTally::add_packed(std::size_t part, std::span<std::uint64_t const> words) {
  if (part == 0) {
    size_ += std::bit_cast<double>(words[0]);
    batches_ += words[1];
  }
  for (words = words.subspan(2); !words.empty(); words = words.subspan(4)) {
    add(words[0], {words[1], std::bit_cast<double>(words[3])}, static_cast<std::int64_t>(words[2]));
  }
}

Estimate DoseTally::cell(std::size_t index) const {
  if (batches_ == 0) return {};
  auto const [low_word, squares] = sums_[index];
  auto const sum = static_cast<double>(__int128_t{high_word(index)} << 64 | low_word);
  double const mean = sum / size_;
  if (batches_ < 2) return {mean / quanta_per_mev, std::nullopt};
  // A gun's batch varies in proportion to its size. Events vary in size and weight themselves, so
  // their mean is a ratio of two sums.
  auto const batches = static_cast<double>(batches_);
  double const spread =
      products_.empty()
          ? size_ * (squares - sum * mean)
          : batches * (squares - mean * (2 * products_[index] - mean * size_squares_));
  double const error = math::sqrt(math::max(spread, 0.0) / (batches - 1)) / math::abs(size_);
  return {mean / quanta_per_mev, error / quanta_per_mev};
}

std::uint64_t DoseTally::digest(std::uint64_t hash) const {
  for (std::size_t i = 0; i < open_.size(); ++i) {
    // FNV-1a on words. The rotation lets the high bits reach the low ones.
    hash = std::rotl((hash ^ sums_[i].quanta) * 0x100000001b3, 29);
  }
  return hash;
}

}  // namespace shower
