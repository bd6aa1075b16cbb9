#pragma once

#include <atomic>

#include "backend/track_service.hpp"
#include "geant4/offload/exported_detector.hpp"

namespace shower::g4 {

/// The engine, set up for one run of Geant4 and shared by its workers.
class Engine {
 public:
  /// `field_within`, `dose` and `weights` are as in `Demands`.
  Engine(ExportedDetector exported, Problem const& problem, RunOptions const& options,
         std::vector<Within> field_within = {}, DoseView const& dose = {}, bool weights = false);

  std::future<TrackService::Deposits> submit(std::vector<Primary> tracks, double weight);

  std::span<std::uint64_t const> take_dose() { return service_.take_dose(); }

  [[nodiscard]] ExportedDetector const& exported() const { return exported_; }
  [[nodiscard]] TrackService const& service() const { return service_; }
  [[nodiscard]] ParticleCount offloaded() const { return {tracks_, energy_}; }

 private:
  ExportedDetector exported_;
  TrackService service_;
  std::atomic<std::uint64_t> tracks_ = 0;
  std::atomic<double> energy_ = 0;
};

}  // namespace shower::g4
