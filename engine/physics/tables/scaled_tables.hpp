#pragma once

#include "physics/tables/tables.hpp"

namespace shower {

/// `BasicLeptonTables` for a medium that is `density` times as dense as its tables are for. The
/// production cuts keep their energies, and the density effect its value.
template<class Real>
class ScaledLeptonTables {
 public:
  using Start = typename BasicLeptonTables<Real>::Start;

  HOST_DEVICE ScaledLeptonTables(BasicLeptonTables<Real> const& tables, Real density)
      : tables_(tables), density_(density), stretch_(all(density == 1) ? Real(1) : 1 / density) {}

  [[nodiscard]] HOST_DEVICE BasicUrbanParameters<Real> urban() const {
    BasicUrbanParameters<Real> urban = tables_.urban();
    urban.inverse_radiation_length *= density_;
    return urban;
  }

  [[nodiscard]] HOST_DEVICE Start at(Real energy) const {
    Start const start = tables_.at(energy);
    return {stretch_ * start.lambda, density_ * start.stopping_power, stretch_ * start.range,
            density_ * start.bound};
  }

  [[nodiscard]] HOST_DEVICE Real lambda(Real energy) const {
    return stretch_ * tables_.lambda(energy);
  }

  [[nodiscard]] HOST_DEVICE Real deflection(Real energy, Real path, Real u, Real v,
                                            Real turns) const {
    return tables_.deflection(energy, density_ * path, u, v, turns);
  }

  /// These two are not scaled.
  [[nodiscard]] HOST_DEVICE decltype(auto) rates(Real energy) const {
    return tables_.rates(energy);
  }
  [[nodiscard]] HOST_DEVICE BasicLine<Real> further(int process, Real energy) const {
    return tables_.further(process, energy);
  }

  [[nodiscard]] HOST_DEVICE Real as_tabulated(Real rate) const { return stretch_ * rate; }

  [[nodiscard]] HOST_DEVICE Real energy_at(Real range) const {
    return tables_.energy_at(density_ * range);
  }

 private:
  BasicLeptonTables<Real> tables_;
  Real density_;
  Real stretch_;  ///< Of lengths.
};

}  // namespace shower
