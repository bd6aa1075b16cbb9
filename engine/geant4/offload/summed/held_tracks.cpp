#include "geant4/offload/summed/held_tracks.hpp"

#include <utility>

#include "geant4/offload/convert.hpp"

namespace shower::g4 {
namespace {

constexpr std::size_t most_held_tracks = 1 << 14;
/// In seconds. Each batch keeps a core busy for as long as the card has it, so they are few.
constexpr double longest_hold = 0.05;

}  // namespace

void HeldTracks::add(Engine& engine, G4Track const& track, std::size_t group, double weight) {
  if (!serial_) serial_ = random_serial();
  if (held_.empty()) held_for_ = {};
  weight_ = weight;
  Primary& primary = held_.emplace_back(primary_of(track, (*serial_)++ * group_count + group));
  primary.energy = math::max(primary.energy, lowest_table_energy);
  energy_ += primary.energy;
  if (held_.size() == most_held_tracks ||
      (engine.service().is_for_card(energy_, held_.size()) && held_for_.seconds() > longest_hold)) {
    send(engine, Meanwhile::goes_on);
  }
}

void HeldTracks::send(Engine& engine, Meanwhile meanwhile) {
  energy_ = 0;
  if (!held_.empty()) sent_.push_back(engine.submit(std::exchange(held_, {}), weight_, meanwhile));
}

TrackService::Rows HeldTracks::finish(Engine& engine) {
  // A thread that must wait for an earlier batch loses little by sending this one too.
  send(engine, sent_.empty() ? Meanwhile::waits : Meanwhile::goes_on);
  serial_.reset();
  SortedRuns<ChannelHit> hits;
  std::vector<CrossingRow> crossings;
  for (auto& sent : std::exchange(sent_, {})) {
    TrackService::Rows rows = engine.service().wait_for(std::move(sent));
    hits.add(std::move(rows.hits));
    crossings.insert(crossings.end(), rows.crossings.begin(), rows.crossings.end());
  }
  return {hits.take(), std::move(crossings)};
}

}  // namespace shower::g4
