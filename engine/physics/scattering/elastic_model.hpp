#pragma once

#include <vector>

#include "materials/material.hpp"
#include "physics/scattering/elastic.hpp"

namespace shower {

/// The elastic collisions of one kind of lepton in one material: what the tables are made from.
class ElasticModel {
 public:
  /// Collisions with electrons count up to `cut`. Harder ones deflect the lepton themselves.
  /// `material` must outlive the model.
  ElasticModel(Material const& material, Particle lepton, double cut);

  /// The inverse of the transport mean free path.
  [[nodiscard]] double transport(double energy) const;

  /// For a cell of energy, with the `transport` at its ends. Its `first_warp` counts in `warps`.
  [[nodiscard]] ElasticRow row(double low, double high, Line transport) const;

  [[nodiscard]] std::vector<WarpRow> const& warps() const { return warps_; }

 private:
  /// The material's mean over its nuclei, at one of `ElasticData`'s energies or between two.
  struct Mean {
    double log_screening = 0;
    std::array<double, ElasticData::cell_count + 1> ratios{};

    [[nodiscard]] double ratio(double sine) const;
  };

  [[nodiscard]] Mean mean_at(double energy) const;
  [[nodiscard]] double widest(double energy) const;
  void add_warp(double energy);

  Material const& material_;
  Particle lepton_;
  double cut_;
  double charge_ = 0;       ///< The sum of Z^2, per cm^3.
  double log_nucleus_ = 0;  ///< Of the squared momentum, in MeV^2, at which a nucleus gives way.
  std::vector<double> electron_screenings_;  ///< By element, as `ElasticData::screening`.
  std::array<Mean, ElasticData::energy_count> means_{};
  std::vector<WarpRow> warps_;
};

}  // namespace shower
