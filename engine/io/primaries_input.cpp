#include "io/primaries_input.hpp"

#include "io/energy_input.hpp"

namespace shower {
namespace {

EventRequest read_event_request(JsonField const& primaries, std::filesystem::path const& folder) {
  for (char const* const key :
       {"particle", "energy", "position", "direction", "cone", "rotation", "per_event"}) {
    if (auto const field = primaries.find(key)) field->fail(R"(this key cannot go with "file")");
  }
  EventRequest request{primaries.required("file").path(folder), std::nullopt, 1};
  if (auto const field = primaries.find("events")) {
    request.events = field->whole_number(1, max_primaries);
  }
  if (auto const field = primaries.find("passes")) {
    request.passes = field->whole_number(1, max_primaries);
  }
  return request;
}

BeamCone read_cone(JsonField const& field) {
  field.expect_keys({"half_angle", "up"});
  JsonField const angle = field.required("half_angle");
  BeamCone cone;
  if (angle.is_list()) {
    std::vector<JsonField> const angles = angle.items();
    if (angles.size() != 2) angle.reject("a number or a list of two");
    cone = {angles[0].number(0, 89, "degrees"), angles[1].number(0, 89, "degrees")};
  } else {
    cone.half_angle = angle.number(0, 180, "degrees");
  }
  if (auto const up = field.find("up")) cone.up = up->direction();
  return cone;
}

BeamRotation read_rotation(JsonField const& field) {
  field.expect_keys({"axis", "centre", "arc", "views"});
  BeamRotation rotation{field.required("axis").direction()};
  if (auto const centre = field.find("centre"))
    rotation.centre = centre->vector(max_position, "cm");
  if (auto const arc = field.find("arc")) rotation.arc = arc->number(-360, 360, "degrees");
  if (auto const views = field.find("views")) rotation.views = views->whole_number(1, 1'000'000);
  return rotation;
}

Beam read_beam(JsonField const& primaries, std::filesystem::path const& folder, bool any_particle) {
  if (auto const field = primaries.find("passes")) field->fail(R"(this key goes with "file")");
  Beam beam;
  JsonField const particle = primaries.required("particle");
  for (JsonField const& name : particle.is_list() ? particle.items() : std::vector{particle}) {
    if (any_particle) {
      beam.names.push_back(name.text());
    } else {
      beam.particles.push_back(static_cast<Particle>(name.choice(particle_names)));
    }
  }
  read_energy(primaries.required("energy"), folder, beam);
  if (auto const field = primaries.find("position")) {
    beam.position = field->vector(max_position, "cm");
  }
  if (auto const field = primaries.find("direction"); !field) {
    beam.direction = Vec3d{0, 0, 1};
  } else if (field->is_list()) {
    beam.direction = field->direction();
  } else if (!field->is_text("isotropic")) {
    field->reject("a list of three numbers or \"isotropic\"");
  }
  if (auto const field = primaries.find("cone")) {
    if (!beam.direction) field->fail(R"(a cone needs a direction, not "isotropic")");
    beam.cone = read_cone(*field);
  }
  if (auto const field = primaries.find("rotation")) beam.rotation = read_rotation(*field);
  if (auto const field = primaries.find("per_event")) {
    beam.per_event = field->whole_number(1, max_primaries);
  }
  if (auto const field = primaries.find("events")) {
    beam.events = field->whole_number(1, max_primaries);
  }
  if (beam.events > max_primaries / beam.per_event) {
    primaries.fail(fmt::format("per_event times events is above the limit of {}", max_primaries));
  }
  return beam;
}

}  // namespace

void read_primaries(JsonField const& primaries, std::filesystem::path const& folder,
                    Problem& problem) {
  primaries.expect_keys({"particle", "energy", "position", "direction", "cone", "rotation",
                         "per_event", "events", "file", "passes"});
  if (primaries.find("file")) {
    problem.events = read_event_request(primaries, folder);
  } else {
    problem.beam = read_beam(primaries, folder, problem.physics.hadronic);
  }
}

}  // namespace shower
