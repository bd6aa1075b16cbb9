#include "io/input/input.hpp"

#include <set>

#include "io/files/text_file.hpp"
#include "io/input/keys.hpp"
#include "io/input/sections.hpp"
#include "io/tables/maps/field_map_file.hpp"

/// Turns an input that `keys` has checked into structs, with the rules that tie one key to another.
namespace shower {
namespace {

constexpr std::size_t max_input_bytes = 1 * mebibyte;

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

/// Fills in the defaults that depend on other keys.
Json with_dependent_defaults(Json input) {
  Json& gun = input["primaries"];
  if (gun.contains("position") && gun["position"].is_null() && !gun.contains("volume"))
    gun["position"] = {0.0, 0.0, 0.0};
  Json& physics = input["physics"];
  for (ActionRow const& row : action_rows) {
    std::string const name(row.name);
    if (!row.option.empty() && physics[name].is_null())
      physics[name] = physics["list"] == "precise";
  }
  return input;
}

PhysicsOptions read_physics(JsonField const& physics, Program program) {
  PhysicsOptions options{physics["msc"].flag(), physics["fluctuations"].flag(),
                         physics.optional_number("range_cut")};
  options.processes.list = static_cast<PhysicsList>(physics["list"].one_of(physics_list_names));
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
  options.ceiling = run.find("ceiling") && run["ceiling"].flag();
  if (options.ceiling && options.geant4 != Geant4Part::rest) {
    run["ceiling"].fail(R"(only the modes "cpu+g4" and "gpu+g4" have one)");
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
  input.echo = std::make_shared<Json const>(with_dependent_defaults(
      keys::checked_input(JsonField::parse(text, source, max_json_keys), path.parent_path())));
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
  read_primaries(root["primaries"], problem);
  read_field(root["field"], problem);
  problem.seed = root["seed"].value();
  input.options = read_options(root["run"], program);
  if (program == Program::shower_g4) {
    input.gdml.use = input.options.geant4 == Geant4Part::all ? GdmlUse::geant4 : GdmlUse::offload;
    if (auto const field = root.find("scores")) field->fail("only shower-sim has these");
  }
  if (auto const field = root.find("phantom")) problem.phantom = read_phantom(*field, source);
  read_outputs(root, problem);
  problem.scores = root.texts("scores");
  return input;
}

}  // namespace shower
