#include "backend/event_flow.hpp"

#include <algorithm>

namespace shower {

Demands demands_of(model::Detector const& detector, Problem const& problem, EventFlow const& flow,
                   Slice const& first) {
  Demands demands;
  if (flow.events) {
    demands.event_energy =
        first.last ? std::max(first.highest_energy, min_primary_energy) : max_event_energy;
    if (flow.sample.largest_weight) demands.columns = weight_column;
  }
  if (problem.deposits) demands.sensitive = sensitive_volumes(detector, problem.deposits->volumes);
  return demands;
}

std::uint64_t Stretch::finished_end(Slice const& slice) const {
  return std::min(slice.events_before(slice.start_of(begin) + primaries), end);
}

void account_for(Slice const& slice, Stretch const& stretch, Beam const& beam,
                 GeometryView const& geometry, Intake& intake, RunReport& report) {
  std::uint64_t const first = slice.start_of(stretch.begin);
  std::uint64_t const end = stretch.finished_end(slice);
  report.events += end - stretch.begin;
  report.unfinished_primaries += first + stretch.primaries - slice.start_of(end);
  if (end < stretch.end) report.partial = true;
  if (!intake.sample) return intake.add(beam, first, stretch.primaries);
  for (std::uint64_t event = stretch.begin; event < end; ++event) {
    for (auto const& [code, count] : slice.labels[event].not_simulated)
      report.not_simulated[code] += count;
  }
  for (Primary const& primary :
       std::span(slice.list).subspan(first - slice.first, stretch.primaries)) {
    intake.add(primary.number % group_count, primary.particle, primary.energy,
               slice.weights.empty() ? 1 : slice.weights[primary.event]);
    if (distance_to(geometry, geometry.world, primary.position) > geometry.solids.push) {
      report.outside_world += {1, primary.energy};
    }
  }
}

}  // namespace shower
