#pragma once

#include <G4LogicalVolume.hh>
#include <G4VSensitiveDetector.hh>
#include <functional>
#include <map>
#include <mutex>

#include "io/deposit_file.hpp"

namespace shower::g4 {

/// Writes the deposits of events in their order, whichever ends first.
class DepositRows {
 public:
  DepositRows(std::filesystem::path path, model::Detector const& detector)
      : file_(std::in_place, std::move(path), detector) {}

  void add(std::uint64_t event, std::vector<EventDeposit> deposits);
  void finish() { file_->finish(); }
  /// Removes what has been written, for a process that is about to end.
  void discard();

 private:
  std::mutex mutex_;
  std::optional<DepositFile> file_;
  std::uint64_t next_ = 0;
  std::map<std::uint64_t, std::vector<EventDeposit>> early_;
};

/// One thread's sensitive detector, which sums Geant4's steps and the engine's deposits alike.
/// `index_of` gives the volume that a row names.
G4VSensitiveDetector* make_readout(DepositRows& rows,
                                   std::function<std::size_t(G4LogicalVolume const&)> index_of);

}  // namespace shower::g4
