#include "transport/actions/majorants.hpp"

#include <algorithm>
#include <map>

namespace shower {
namespace {

/// A volume is sparse if its bound is this many times that of its own matter, at this energy.
constexpr float sparse_contrast = 4;
constexpr double typical_energy = 0.5 * units::MeV;
/// It is also sparse if, for softer photons, its bound is this many times the mean over its space.
/// A speck of heavy matter would then make them stop many times for nothing.
constexpr double speck_contrast = 32;
constexpr std::array soft_energies = {15 * units::keV, 40 * units::keV, 100 * units::keV};

using Table = std::vector<float>;

/// Keeps each table once. A few heavy materials bound all others, so a detector has few.
class Tables {
 public:
  std::size_t add(Table table) {
    auto const [entry, added] = indices_.emplace(std::move(table), tables_.size());
    if (added) tables_.push_back(&entry->first);
    return entry->second;
  }

  std::size_t highest(std::size_t a, std::size_t b) {
    auto const [entry, added] = highest_.emplace(std::pair(a, b), 0);
    if (added) {
      Table table = (*this)[a];
      for (std::size_t i = 0; i < table.size(); ++i) table[i] = std::max(table[i], (*this)[b][i]);
      entry->second = add(std::move(table));
    }
    return entry->second;
  }

  Table const& operator[](std::size_t index) const { return *tables_[index]; }

 private:
  std::vector<Table const*> tables_;
  std::map<Table, std::size_t> indices_;
  std::map<std::pair<std::size_t, std::size_t>, std::size_t> highest_;
};

double value_at(Table const& table, double energy) {
  return table[PhotonGrid::cell(energy) - PhotonGrid::octave(first_octave)];
}

/// Each volume's mean cross section at the `soft_energies`, with bounding boxes for its solids.
class Means {
 public:
  Means(model::Detector const& detector, Geometry const& geometry)
      : detector_(detector), geometry_(geometry) {}

  /// Takes the next volume, and says whether a small part of it sets its bound.
  bool add(Table const& own, Table const& all) {
    model::Volume const& volume = detector_.volumes[means_.size()];
    auto& means = means_.emplace_back();
    bool has_speck = false;
    for (std::size_t i = 0; i < soft_energies.size(); ++i) {
      double const plain = means[i] = value_at(own, soft_energies[i]);
      for (model::Placement const& daughter : volume.daughters) {
        means[i] += std::max(means_[daughter.volume][i] - plain, 0.0) *
                    space_of(detector_.volumes[daughter.volume]) / space_of(volume);
      }
      has_speck |= value_at(all, soft_energies[i]) > speck_contrast * means[i];
    }
    return has_speck;
  }

 private:
  [[nodiscard]] double space_of(model::Volume const& volume) const {
    Vec3d const size = geometry_.bounds(volume.solid).size();
    return size.x * size.y * size.z;
  }

  model::Detector const& detector_;
  Geometry const& geometry_;
  std::vector<std::array<double, soft_energies.size()>> means_;
};

}  // namespace

std::vector<float> highest_bounds(Physics const& physics, std::size_t first,
                                  std::span<float const> densities) {
  constexpr double for_rounding = 1.0001;
  Table highest;
  for (std::size_t i = 0; i < densities.size(); ++i) {
    std::vector<double> const bounds = physics.photon_bounds(first + i);
    highest.resize(bounds.size());
    for (std::size_t cell = 0; cell < bounds.size(); ++cell) {
      highest[cell] =
          std::max(highest[cell], static_cast<float>(for_rounding * densities[i] * bounds[cell]));
    }
  }
  return highest;
}

Majorants::Majorants(model::Detector const& detector, Geometry const& geometry,
                     Physics const& physics, std::vector<float> const& of_voxels) {
  Tables tables;
  std::vector<std::size_t> of_medium;
  for (std::size_t medium = 0; medium < geometry.media().size(); ++medium) {
    of_medium.push_back(tables.add(highest_bounds(physics, medium, std::array{1.0F})));
  }
  int const first_cell = PhotonGrid::octave(first_octave);
  Means means(detector, geometry);
  GeometryView const view = geometry.view();
  std::vector<std::size_t> of_volume;
  std::map<std::size_t, std::int32_t> rows;
  auto const store = [&](std::size_t table) {
    auto const [entry, added] = rows.emplace(table, static_cast<int>(values_.size()) - first_cell);
    if (added) values_.insert(values_.end(), tables[table].begin(), tables[table].end());
    return entry->second;
  };
  for (std::size_t volume = 0; volume < detector.volumes.size(); ++volume) {
    bool const divided = detector.phantom && detector.phantom->volume == volume;
    std::size_t const own =
        divided ? tables.add(of_voxels) : of_medium[view.volumes[volume].medium];
    std::size_t all = own;
    for (model::Placement const& daughter : detector.volumes[volume].daughters) {
      all = tables.highest(all, of_volume[daughter.volume]);
    }
    of_volume.push_back(all);
    bool const has_speck = means.add(tables[own], tables[all]);
    bool const is_thin = value_at(tables[all], typical_energy) >
                         sparse_contrast * value_at(tables[own], typical_energy);
    bool const sparse = is_thin || has_speck;
    volumes_.push_back({store(all), store(own), sparse,
                        sparse && detector.volumes[volume].daughters.size() == 1,
                        volume + 1 < detector.volumes.size()});
  }
  // From the world down, so that a volume has heard from all its mothers.
  for (std::size_t index = volumes_.size(); index-- > 0;) {
    model::Volume const& volume = detector.volumes[index];
    VolumeMajorant& mother = volumes_[index];
    mother.is_closed |= geometry.solids().is_convex(geometry.solids().solid(volume.solid));
    for (model::Placement const& daughter : volume.daughters) {
      VolumeMajorant& inner = volumes_[daughter.volume];
      inner.is_closed &= mother.is_closed && !mother.is_hall && inner.all == mother.all;
    }
  }
}

}  // namespace shower
