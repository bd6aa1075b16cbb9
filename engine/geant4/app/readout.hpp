#pragma once

#include <G4VSensitiveDetector.hh>
#include <map>
#include <mutex>

#include "geant4/app/feed.hpp"
#include "io/result/deposit_file.hpp"
#include "transport/scoring/readout.hpp"

namespace shower::g4 {

/// Writes the deposits of events in their order, whichever ends first. The engine's reading of the
/// geometry describes each touchable, so that every mode writes the same.
class DepositRows {
 public:
  using Sums = std::map<std::uint64_t, std::uint64_t>;  ///< Quanta, by touchable.

  DepositRows(model::Detector const& detector, DepositRequest const& request, DepositFile& file);

  [[nodiscard]] bool is_sensitive(std::size_t volume) const { return sensitive_[volume]; }

  void add(Shot const& shot, Sums const& sums);

 private:
  std::vector<bool> sensitive_;
  Geometry geometry_;
  Readout readout_;
  std::mutex mutex_;
  DepositFile& file_;
  std::uint64_t next_ = 0;
  std::map<std::uint64_t, EventDeposits> early_;
};

/// One thread's sensitive detector, which sums Geant4's steps and the engine's deposits alike.
G4VSensitiveDetector* make_readout(DepositRows& rows);

}  // namespace shower::g4
