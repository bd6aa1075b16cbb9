#include "geant4/offload/summed/engine.hpp"

#include <algorithm>
#include <utility>

namespace shower::g4 {
namespace {

/// Empty if no volume is sensitive: the engine is faster when it keeps no deposits.
std::vector<bool> sensitive_if_any(model::Detector const& detector) {
  bool const any = std::ranges::any_of(detector.volumes, &model::Volume::sensitive);
  return any ? sensitive_volumes(detector, {}) : std::vector<bool>();
}

}  // namespace

Engine::Engine(model::Detector const& detector, Problem const& problem, RunOptions const& options,
               std::vector<Within> field_within, DoseView const& dose, bool weights)
    : service_(detector, problem, options,
               {.event_energy = std::nullopt,
                .sensitive = sensitive_if_any(detector),
                .field_within = std::move(field_within),
                .dose = dose,
                .columns = weights ? weight_column : 0}) {}

std::future<TrackService::Rows> Engine::submit(std::vector<Primary> tracks, double weight,
                                               Meanwhile meanwhile) {
  tracks_ += tracks.size();
  energy_ += energy_of(tracks);
  return service_.submit(std::move(tracks), weight, meanwhile);
}

}  // namespace shower::g4
