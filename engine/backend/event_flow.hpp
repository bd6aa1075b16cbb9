#pragma once

#include "backend/run.hpp"
#include "transport/hits.hpp"
#include "transport/intake.hpp"
#include "transport/setup.hpp"

/// What a run does for its events, before and after their transport.
namespace shower {

/// By volume: the named ones or, with no names, those tagged. Throws `InputError` if there is none.
std::vector<bool> sensitive_volumes(model::Detector const& detector,
                                    std::vector<std::string> const& names);

Demands demands_of(model::Detector const& detector, Problem const& problem, EventFlow const& flow,
                   Slice const& first);

/// Counts a slice's events, and the particles of those that came from a stream.
void account_for(Slice const& slice, GeometryView const& geometry, Intake& intake,
                 RunReport& report);

/// Gives a slice's hits to `flow.keep_deposit`.
void hand_over(std::vector<ChannelHit> const& hits, Slice const& slice, Setup const& setup,
               EventFlow const& flow);

}  // namespace shower
