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
    if (flow.sample.largest_weight) demands.columns = weight_column;
  }
  if (flow.keep_deposits) {
    demands.sensitive =
        sensitive_volumes(detector, problem.deposits.value_or(DepositRequest{}).volumes);
  }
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

void hand_over(std::vector<ChannelHit> const& hits, Slice const& slice, Stretch const& stretch,
               Setup const& setup, EventFlow const& flow) {
  auto hit = std::ranges::lower_bound(hits, stretch.begin, {}, &ChannelHit::event);
  EventDeposits kept{};
  for (std::uint64_t event = stretch.begin, end = stretch.finished_end(slice); event < end;
       ++event) {
    kept.event = slice.first_event + event;
    kept.number = flow.events ? slice.labels[event].number : static_cast<std::int64_t>(kept.event);
    kept.weight = flow.events ? slice.labels[event].weight : 1;
    kept.deposits.clear();
    for (; hit != hits.end() && hit->event() == event; ++hit) {
      kept.deposits.push_back({hit->channel(), setup.describe(hit->channel()),
                               static_cast<double>(hit->quanta) / quanta_per_mev});
    }
    flow.keep_deposits(kept);
  }
}

}  // namespace shower
