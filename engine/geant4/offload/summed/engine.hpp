#pragma once

#include <atomic>

#include "backend/track_service.hpp"

namespace shower::g4 {

/// The engine as it sums its own results, shared by Geant4's workers.
class Engine {
 public:
  /// `field_within`, `dose` and `weights` are as in `Demands`.
  Engine(model::Detector const& detector, Problem const& problem, RunOptions const& options,
         std::vector<Within> field_within = {}, DoseView const& dose = {}, bool weights = false);

  std::future<TrackService::Rows> submit(std::vector<Primary> tracks, double weight,
                                         Meanwhile meanwhile);

  [[nodiscard]] TrackService& service() { return service_; }
  [[nodiscard]] TrackService const& service() const { return service_; }
  [[nodiscard]] ParticleCount offloaded() const { return {tracks_, energy_}; }

 private:
  TrackService service_;
  std::atomic<std::uint64_t> tracks_ = 0;
  std::atomic<double> energy_ = 0;
};

}  // namespace shower::g4
