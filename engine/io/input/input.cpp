#include "io/input/input.hpp"

#include <set>

#include "geometry/voxels/voxel_grid.hpp"
#include "io/files/line_reader.hpp"
#include "io/files/text_file.hpp"
#include "io/input/keys.hpp"
#include "io/tables/maps/field_map_file.hpp"
#include "io/tables/spectra/spectrum_file.hpp"

/// Turns an input that `keys` has checked into structs, with the rules that tie one key to another.
namespace shower {
namespace {

constexpr std::size_t max_input_bytes = 1 * mebibyte;

Vec3d vector_in(JsonField const& list) {
  return {list.value()[0], list.value()[1], list.value()[2]};
}

template<class T>
std::optional<T> optional_in(JsonField const& parent, std::string const& key) {
  auto const field = parent.find(key);
  return field ? std::optional(field->value().get<T>()) : std::nullopt;
}

std::string text_in(JsonField const& parent, std::string const& key) {
  return parent.optional_text(key).value_or("");
}

/// Of a key that may hold one item or a list.
std::vector<JsonField> items_in(JsonField const& parent, std::string const& key) {
  auto const field = parent.find(key);
  if (!field) return {};
  return field->value().is_array() ? field->elements() : std::vector{*field};
}

std::vector<std::string> texts_in(JsonField const& parent, std::string const& key) {
  std::vector<std::string> texts;
  for (JsonField const& item : items_in(parent, key)) texts.push_back(item.text());
  return texts;
}

void read_energy(JsonField const& energy, Beam& beam) {
  if (!energy.value().is_object()) {
    beam.energy = energy.number();
    return;
  }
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
  beam.position = vector_in(gun["position"]);
  if (!gun["direction"].is_text()) beam.direction = vector_in(gun["direction"]);
  if (auto const cone = gun.find("cone")) {
    if (!beam.direction) cone->fail(R"(a cone needs a direction, not "isotropic")");
    std::vector<JsonField> const angles = items_in(*cone, "half_angle");
    beam.cone = BeamCone{angles[0].number()};
    if (angles.size() > 1) beam.cone->half_angle_up = angles[1].number();
    if (auto const up = cone->find("up")) beam.cone->up = vector_in(*up);
  }
  if (auto const turn = gun.find("rotation")) {
    beam.rotation = {vector_in((*turn)["axis"]), vector_in((*turn)["centre"]),
                     (*turn)["arc"].number(), optional_in<std::uint64_t>(*turn, "views")};
  }
  beam.per_event = gun["per_event"].integer(1);
  beam.events = gun["events"].integer(1);
  if (beam.events > max_primaries / beam.per_event) {
    gun.fail(fmt::format("per_event times events is above the limit of {}", max_primaries));
  }
  return beam;
}

void read_field(JsonField const& field, Problem& problem) {
  if (!field.value().is_object()) {
    problem.field = vector_in(field);
    return;
  }
  problem.field_scale = field["scale"].number();
  problem.field_volumes = texts_in(field, "volumes");
  if (auto const uniform = field.find("uniform")) {
    problem.field = vector_in(*uniform);
    return;
  }
  problem.field_map_file = field["map"].text();
  problem.field_map_keys = {text_in(field, "format"), text_in(field, "length_unit"),
                            text_in(field, "field_unit")};
  problem.field_map =
      std::make_shared<FieldMap>(read_field_map(problem.field_map_file, problem.field_map_keys));
}

PhysicsOptions read_physics(JsonField const& physics, Program program) {
  PhysicsOptions options{physics["msc"].flag(), physics["fluctuations"].flag(),
                         physics.optional_number("range_cut")};
  if (auto const field = physics.find("hadronic")) {
    if (program != Program::shower_g4) field->fail("only shower-g4 has hadronic physics");
    options.hadronic = true;
  }
  auto const scales = physics.find("cross_section_scale");
  if (scales && program != Program::shower_sim)
    scales->fail("only shower-sim scales cross sections");
  for (int i = 0; i < action_count; ++i) {
    ActionRow const& row = action_rows[i];
    if (!row.option.empty()) options.processes.on[i] = physics[std::string(row.name)].flag();
    if (scales)
      options.processes.scales[i] =
          scales->optional_number(std::string(row.geant4_name)).value_or(1);
  }
  return options;
}

RunOptions read_options(JsonField const& run, Program program) {
  bool const in_geant4 = program == Program::shower_g4;
  std::string const mode = run.optional_text("mode").value_or(in_geant4 ? "g4" : "cpu");
  if (in_geant4 != mode.ends_with("g4")) {
    run["mode"].fail(
        in_geant4
            ? fmt::format(R"("{}" is a mode of shower-sim)", mode)
            : fmt::format(
                  R"(this version does not support the Geant4 mode "{}" in shower-sim; run shower-g4)",
                  mode));
  }
  RunOptions options{Mode::cpu,
                     optional_in<int>(run, "threads"),
                     run["device"].value(),
                     optional_in<std::uint64_t>(run, "track_slots"),
                     optional_in<std::uint64_t>(run, "primary_batch"),
                     run.optional_number("secondary_factor"),
                     optional_in<int>(run, "streams")};
  if (in_geant4) {
    options.mode = mode.starts_with("gpu") ? Mode::gpu : Mode::cpu;
    options.geant4 = mode == "g4" ? Geant4Part::all : Geant4Part::rest;
  } else {
    options.mode = static_cast<Mode>(std::ranges::find(mode_names, mode) - mode_names.begin());
  }
  options.navigator = static_cast<Navigator>(run["navigator"].one_of(navigator_names));
  options.precision = static_cast<Precision>(run["precision"].one_of(precision_names));
  if (options.precision != Precision::double_precision && mode == "g4") {
    run["precision"].fail(R"(this version does not support single precision in mode "g4")");
  }
  return options;
}

/// The rows of a table of a CT's calibration, if it is given.
std::vector<JsonField> rising_rows(JsonField const& calibration, std::string const& key) {
  std::vector<JsonField> rows = items_in(calibration, key);
  for (std::size_t i = 1; i < rows.size(); ++i) {
    if (rows[i].value()[0] <= rows[i - 1].value()[0])
      rows[i].fail("the Hounsfield units must rise from row to row");
  }
  return rows;
}

PhantomRequest read_phantom(JsonField const& phantom, std::string const& source) {
  PhantomRequest request{source, phantom["volume"].text(), text_in(phantom, "labels"),
                         texts_in(phantom, "materials"), phantom.optional_text("densities")};
  if (auto const ct = phantom.find("hounsfield")) {
    request.image = ct->text();
    CtCalibration& calibration = request.calibration.emplace();
    calibration.intercept = phantom.optional_number("intercept");
    for (JsonField const& row : rising_rows(phantom["calibration"], "densities")) {
      calibration.densities.push_back({row.value()[0], row.value()[1]});
    }
    for (JsonField const& row : rising_rows(phantom["calibration"], "materials")) {
      calibration.starts.push_back(row.value()[0]);
      request.materials.push_back(row.value()[1]);
    }
  }
  constexpr std::size_t max_materials = 255;
  constexpr std::size_t most_entries = 1 << 16;
  auto const& names = request.materials;
  if (names.size() > most_entries || std::set(names.begin(), names.end()).size() > max_materials) {
    (request.calibration ? phantom["calibration"] : phantom)["materials"].fail(
        fmt::format("the limit is {} entries, and {} that differ", most_entries, max_materials));
  }
  return request;
}

DoseRequest read_dose(JsonField const& dose) {
  DoseRequest request{std::nullopt, dose.optional_text("file")};
  if (auto const field = dose.find("curve"))
    request.curve_axis = static_cast<int>(field->one_of(axis_names));
  if (auto const size = dose.find("size")) {
    Vec3d const cells = vector_in(dose["cells"]);
    if (cells.x * cells.y * cells.z > max_voxels) {
      dose["cells"].fail(fmt::format("their product is above the limit of {}", max_voxels));
    }
    request.box = {vec3_cast<int>(cells), vector_in(*size), vector_in(dose["centre"])};
  }
  return request;
}

DepositRequest read_deposits(JsonField const& deposits) {
  DepositRequest request{deposits["file"].text(), texts_in(deposits, "volumes")};
  std::string const ending = lower_case(request.file.extension().string());
  if (ending == ".h5" || ending == ".hdf5" || ending == ".root" || ending == ".parquet") {
    deposits["file"].fail("deposits are written as CSV; name the file .csv");
  }
  return request;
}

}  // namespace

Input read_input(std::filesystem::path const& path) {
  return read_input(path, Program::shower_sim);
}

Input read_input(std::filesystem::path const& path, Program program) {
  return parse_input(read_input_text(path), path, program);
}

std::string read_input_text(std::filesystem::path const& path) {
  return read_text_file(path, max_input_bytes);
}

Input parse_input(std::string const& text, std::filesystem::path const& path, Program program) {
  std::string const source = display_name(path);
  Input input;
  input.file = path;
  input.echo = std::make_shared<Json const>(
      keys::checked_input(JsonField::parse(text, source, max_json_keys), path.parent_path()));
  JsonField const root(input.echo, source);
  input.geometry = root["geometry"].text();
  for (JsonField const& folder : items_in(root, "allow_folders")) {
    std::error_code unreadable;
    if (!std::filesystem::is_directory(input.gdml.allowed_folders.emplace_back(folder.text()),
                                       unreadable)) {
      folder.fail(fmt::format("there is no folder '{}'", folder.text()));
    }
  }
  Problem& problem = input.problem;
  problem.physics = read_physics(root["physics"], program);
  if (JsonField const primaries = root["primaries"]; primaries.find("file")) {
    problem.events = {primaries["file"].text(), optional_in<std::uint64_t>(primaries, "events"),
                      primaries["passes"].value()};
  } else {
    problem.beam = read_beam(primaries, problem.physics.hadronic);
  }
  read_field(root["field"], problem);
  problem.seed = root["seed"].value();
  input.options = read_options(root["run"], program);
  if (program == Program::shower_g4) {
    input.gdml.use = input.options.geant4 == Geant4Part::all ? GdmlUse::geant4 : GdmlUse::offload;
    if (auto const field = root.find("scores")) field->fail("only shower-sim has these");
  }
  if (auto const field = root.find("phantom")) problem.phantom = read_phantom(*field, source);
  if (auto const field = root.find("deposits")) problem.deposits = read_deposits(*field);
  if (auto const field = root.find("dose")) problem.dose = read_dose(*field);
  problem.scores = root.texts("scores");
  return input;
}

}  // namespace shower
