#include "transport/dose_tally.hpp"

#include <bit>
#include <utility>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "transport/tally.hpp"

namespace shower {

DoseTally::DoseTally(model::Detector const& detector, DoseRequest const& request)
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
}

void DoseTally::add(std::size_t index, Sum const& more) {
  Sum& sum = sums_[index];
  sum.squares += more.squares;
  if ((sum.quanta += more.quanta) >= more.quanta) return;
  std::scoped_lock const lock(mutex_);
  ++high_words_[index];
}

void DoseTally::end_batch(std::uint64_t primaries, std::span<std::uint64_t const> more,
                          int threads) {
  if (primaries == 0) return;
  primaries_ += primaries;
  ++batches_;
  double const weight = 1 / static_cast<double>(primaries);
  auto const add_batch = [&](std::size_t index, std::uint64_t quanta) {
    add(index, {quanta, weight * math::square(static_cast<double>(quanta))});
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

std::uint64_t DoseTally::high_word(std::size_t index) const {
  auto const found = high_words_.find(index);
  return found == high_words_.end() ? 0 : found->second;
}

/// The primaries and the batches; then, for each sum in use, its index, two words and squares.
std::vector<std::uint64_t> DoseTally::packed(std::size_t part) const {
  std::vector<std::uint64_t> words = {primaries_, batches_};
  for (std::size_t i = part * part_size; i < std::min((part + 1) * part_size, sums_.size()); ++i) {
    auto const [quanta, squares] = sums_[i];
    if (squares == 0) continue;
    words.insert(words.end(), {i, quanta, high_word(i), std::bit_cast<std::uint64_t>(squares)});
  }
  return words;
}

void DoseTally::add_packed(std::size_t part, std::span<std::uint64_t const> words) {
  if (part == 0) {
    primaries_ += words[0];
    batches_ += words[1];
  }
  for (words = words.subspan(2); !words.empty(); words = words.subspan(4)) {
    add(words[0], {words[1], std::bit_cast<double>(words[3])});
    if (words[2] != 0) high_words_[words[0]] += words[2];
  }
}

Estimate DoseTally::cell(std::size_t index) const {
  if (primaries_ == 0) return {};
  auto const [low_word, squares] = sums_[index];
  double const sum = static_cast<double>(high_word(index)) * 0x1p64 + static_cast<double>(low_word);
  auto const primaries = static_cast<double>(primaries_);
  double const mean = sum / primaries;
  if (batches_ < 2) return {mean / quanta_per_mev, std::nullopt};
  double const variance = math::max(squares - sum * mean, 0.0) / static_cast<double>(batches_ - 1);
  return {mean / quanta_per_mev, math::sqrt(variance / primaries) / quanta_per_mev};
}

std::uint64_t DoseTally::digest(std::uint64_t hash) const {
  for (std::size_t i = 0; i < open_.size(); ++i) {
    // FNV-1a on words. The rotation lets the high bits reach the low ones.
    hash = std::rotl((hash ^ sums_[i].quanta) * 0x100000001b3, 29);
  }
  return hash;
}

}  // namespace shower
