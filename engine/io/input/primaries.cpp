#include "io/input/sections.hpp"
#include "io/tables/spectra/spectrum_file.hpp"

namespace shower {
namespace {

void read_spectrum_key(JsonField const& energy, Beam& beam) {
  SpectrumKeys given{text_in(energy, "format"), text_in(energy, "unit"),
                     text_in(energy, "energies"), text_in(energy, "weights")};
  if (auto const field = energy.find("interpolate")) given.interpolate = field->flag();
  if (auto const field = energy.find("column")) given.column = field->integer(1);
  beam.spectrum = std::make_shared<Spectrum>(read_spectrum(energy["spectrum"].text(), given));
  for (Spectrum::Row const& row : beam.spectrum->rows)
    beam.energy = std::max(beam.energy, row.energy + row.width);
  if (beam.spectrum->keys.format == "columns") return;
  for (char const* const key : {"energies", "weights", "column"}) {
    if (auto const field = energy.find(key)) {
      field->fail(fmt::format(R"(the file's format, {}, settles this; leave it out, or give )"
                              R"("format": "columns")",
                              beam.spectrum->keys.format));
    }
  }
}

void read_energy(JsonField const& energy, Beam& beam) {
  if (!energy.value().is_object()) {
    beam.energy = energy.number();
    return;
  }
  for (std::size_t i = 0; i < energy_law_names.size(); ++i) {
    auto const pair = energy.find(std::string(energy_law_names[i]));
    if (!pair) continue;
    beam.spread = {static_cast<EnergySpread::Law>(i + 1), pair->value()[0], pair->value()[1]};
    beam.energy = beam.spread.highest();
    if (beam.energy < beam.spread.first) pair->fail("give the lower energy first");
    if (beam.energy > 4 * max_primary_energy)
      pair->fail("the mean and 7 sigma are above the limit of 4 TeV");
    return;
  }
  read_spectrum_key(energy, beam);
}

/// One number stands for both, across and up.
std::array<double, 2> pair_in(JsonField const& parent, std::string const& key) {
  std::vector<JsonField> const items = items_in(parent, key);
  return {items.front().number(), items.back().number()};
}

BeamSpot read_spot(JsonField const& field) {
  using enum BeamSpot::Shape;
  BeamSpot spot;
  if (field.find("sigma")) spot = {normal, pair_in(field, "sigma")};
  if (field.find("radius")) spot = {disc, pair_in(field, "radius")};
  if (field.find("size")) {
    auto const [width, height] = pair_in(field, "size");
    spot = {rectangle, {width / 2, height / 2}};
  }
  if (auto const up = field.find("up")) spot.up = vector_in(*up);
  return spot;
}

Beam read_beam(JsonField const& gun, bool any_particle) {
  Beam beam;
  for (JsonField const& name : items_in(gun, "particle")) {
    if (any_particle) {
      beam.names.push_back(name.text());
    } else {
      beam.particles.push_back(static_cast<Particle>(name.one_of(particle_names)));
    }
  }
  read_energy(gun["energy"], beam);
  beam.volume = text_in(gun, "volume");
  if (beam.volume.empty()) beam.position = vector_in(gun["position"]);
  for (char const* const key : {"position", "spot", "rotation"}) {
    if (auto const field = gun.find(key); field && !beam.volume.empty())
      field->fail(R"(this key cannot go with "volume", which settles where primaries start)");
  }
  if (!gun["direction"].is_text()) beam.direction = vector_in(gun["direction"]);
  if (auto const cone = gun.find("cone")) {
    if (!beam.direction) cone->fail(R"(a cone needs a direction, not "isotropic")");
    std::vector<JsonField> const angles = items_in(*cone, "half_angle");
    beam.cone = BeamCone{angles[0].number()};
    if (angles.size() > 1) beam.cone->half_angle_up = angles[1].number();
    if (auto const up = cone->find("up")) beam.cone->up = vector_in(*up);
  }
  if (auto const spot = gun.find("spot")) beam.spot = read_spot(*spot);
  if (auto const divergence = gun.find("divergence")) {
    if (!beam.direction) divergence->fail(R"(a divergence needs a direction, not "isotropic")");
    if (beam.cone) divergence->fail("give a cone or a divergence, not both");
    beam.divergence = pair_in(gun, "divergence");
  }
  if (auto const turn = gun.find("rotation")) {
    beam.rotation = {vector_in((*turn)["axis"]), vector_in((*turn)["centre"]),
                     (*turn)["arc"].number(), optional_in<std::uint64_t>(*turn, "views")};
  }
  beam.per_event = gun["per_event"].integer(1);
  beam.events = gun["events"].integer(1);
  if (gun["first_event"].integer(0) + beam.events > max_primaries / beam.per_event) {
    gun.fail(fmt::format("per_event times events is above the limit of {}", max_primaries));
  }
  return beam;
}

}  // namespace

void read_primaries(JsonField const& primaries, Problem& problem) {
  problem.first_event = primaries["first_event"].value();
  if (!primaries.find("file")) {
    problem.beam = read_beam(primaries, problem.physics.hadronic);
    return;
  }
  problem.events = {primaries["file"].text(), optional_in<std::uint64_t>(primaries, "events"),
                    primaries["passes"].value()};
  if (problem.first_event > 0 && problem.events->passes > 1) {
    primaries["first_event"].fail(
        "it cannot go with several passes; give each job a seed of its own");
  }
}

}  // namespace shower
