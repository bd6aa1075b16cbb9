#include "backend/event_flow.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "transport/volume_names.hpp"

namespace shower {

std::vector<bool> sensitive_volumes(model::Detector const& detector,
                                    std::vector<std::string> const& names) {
  if (!names.empty()) return select_volumes(detector, names, "deposits.volumes");
  std::vector<bool> tagged;
  tagged.reserve(detector.volumes.size());
  for (model::Volume const& volume : detector.volumes) tagged.push_back(volume.sensitive);
  if (std::ranges::count(tagged, true) == 0) {
    throw InputError(
        "deposits: no volume of the geometry has a SensDet tag; name some in deposits.volumes");
  }
  return tagged;
}

Demands demands_of(model::Detector const& detector, Problem const& problem, EventFlow const& flow,
                   Slice const& first) {
  Demands demands;
  if (flow.events) {
    demands.event_energy =
        first.last ? std::max(first.highest_energy, min_primary_energy) : max_event_energy;
  }
  if (flow.keep_deposit) {
    demands.sensitive =
        sensitive_volumes(detector, problem.deposits.value_or(DepositRequest{}).volumes);
  }
  return demands;
}

void account_for(Slice const& slice, GeometryView const& geometry, Intake& intake,
                 RunReport& report) {
  report.events += slice.events;
  for (auto const& [code, count] : slice.not_simulated) report.not_simulated[code] += count;
  for (Primary const& primary : slice.list) {
    intake.add(primary);
    if (distance_to(geometry, geometry.world, primary.position) > geometry.solids.push) {
      report.outside_world += {1, primary.energy};
    }
  }
}

void hand_over(std::vector<ChannelHit> const& hits, Slice const& slice, Setup const& setup,
               EventFlow const& flow) {
  for (ChannelHit const& hit : hits) {
    std::uint64_t const event = slice.first_event + hit.event();
    flow.keep_deposit(
        {event, flow.events ? slice.event_numbers[hit.event()] : static_cast<std::int64_t>(event),
         hit.channel(), setup.describe(hit.channel()),
         static_cast<double>(hit.quanta) / quanta_per_mev});
  }
}

}  // namespace shower
