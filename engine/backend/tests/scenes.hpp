#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "backend/run.hpp"
#include "geometry/model.hpp"
#include "materials/nist.hpp"
#include "transport/problem.hpp"
#include "transport/results/scores.hpp"

namespace shower {

/// Builds a detector of boxes and NIST materials, daughters first.
struct Scene {
  model::Detector detector;

  std::size_t box(std::string const& name, std::string const& material, Vec3d half,
                  std::vector<model::Placement> daughters = {}) {
    auto& materials = detector.materials;
    std::size_t const index =
        std::ranges::find(materials, material, &Material::name) - materials.begin();
    if (index == materials.size()) {
      materials.push_back(make_material(find_nist_material(material).value()));
    }
    detector.solids.push_back({name, model::Box{half}});
    detector.volumes.push_back({name, detector.solids.size() - 1, index, {}, std::move(daughters)});
    return detector.volumes.size() - 1;
  }
};

inline model::Placement placed(std::size_t volume, Vec3d position, int copy = 0) {
  return {volume, {{}, position}, copy};
}

inline Problem gun(Particle particle, double energy, Vec3d position, Vec3d direction,
                   std::uint64_t events) {
  Problem problem;
  problem.beam = {{particle}, energy, position, direction, 1, events};
  return problem;
}

/// The events as a file of them would give them.
inline EventFlow flow_of(std::vector<Event> events, std::uint64_t passes = 1) {
  EventSample sample{events.size(), passes};
  auto const [lightest, heaviest] = std::ranges::minmax(events, {}, &Event::weight);
  if (lightest.weight != heaviest.weight)
    sample.largest_weight = std::max(-lightest.weight, heaviest.weight);
  auto const stream = [events = std::move(events), passes, dealer = EventDealer(sample),
                       next = std::size_t{0}]() mutable -> std::optional<Event> {
    if (next == events.size() * passes) return std::nullopt;
    Event event = events[next % events.size()];
    dealer.deal(event, next % events.size(), next / events.size());
    ++next;
    return event;
  };
  return {stream, {}, sample};
}

/// Keeps all that a run gives of its events.
struct Recorder final : EventWriter {
  struct Hit : TouchableHit {
    std::int64_t event_number;
    Channel channel;
  };

  void write(EventBlock const& block) override {
    EXPECT_TRUE(events.empty() || block.first == end);
    end = block.first + block.events.size();
    events.insert(events.end(), block.events.begin(), block.events.end());
    for_each_hit(block, block.hits, [&](TouchableHit const& hit) {
      hits.push_back({hit, block.events.at(hit.event - block.first).number,
                      block.readout->describe(hit.touchable)});
    });
    for (ChannelHit row : block.hits) {
      row.delay(block.origin);
      rows.emplace_back(row.key, row.amount);
    }
    for (CrossingRow const& row : block.crossings) crossings.emplace_back(row).delay(block.origin);
  }

  std::uint64_t end = 0;
  std::vector<EventBlock::Label> events;
  std::vector<Hit> hits;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> rows;  ///< The keys and amounts of all hits.
  std::vector<CrossingRow> crossings;
};

/// Within four standard errors of their difference.
inline testing::AssertionResult agree(Estimate const& a, Estimate const& b) {
  double const error = std::hypot(a.sem.value(), b.sem.value());
  if (std::abs(a.mean - b.mean) <= 4 * error) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << a.mean << " and " << b.mean << " with an error of " << error;
}

}  // namespace shower
