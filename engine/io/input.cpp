#include "io/input.hpp"

#include <limits>
#include <nlohmann/json.hpp>

#include "io/dose_input.hpp"
#include "io/field_input.hpp"
#include "io/json_values.hpp"
#include "io/line_reader.hpp"
#include "io/primaries_input.hpp"
#include "io/text_file.hpp"

namespace shower {
namespace {

constexpr std::size_t max_input_bytes = 1 * mebibyte;

[[noreturn]] void refuse(JsonField const& field, std::string_view feature) {
  field.fail(fmt::format("this version does not support {}", feature));
}

DepositRequest read_deposit_request(JsonField const& deposits,
                                    std::filesystem::path const& folder) {
  if (deposits.is_object()) deposits.expect_keys({"file", "volumes"});
  JsonField const file = deposits.is_object() ? deposits.required("file") : deposits;
  DepositRequest request{file.path(folder), {}};
  std::string const ending = lower_case(request.file.extension().string());
  if (ending == ".h5" || ending == ".hdf5" || ending == ".root" || ending == ".parquet")
    file.fail("deposits are written as CSV; name the file .csv");
  if (deposits.is_object()) request.volumes = read_volume_names(deposits);
  return request;
}

std::vector<std::filesystem::path> read_folders(JsonField const& list,
                                                std::filesystem::path const& base) {
  std::vector<std::filesystem::path> folders;
  for (JsonField const& item : list.is_list() ? list.items() : std::vector{list}) {
    std::error_code unreadable;
    if (!std::filesystem::is_directory(folders.emplace_back(item.path(base)), unreadable)) {
      item.fail(fmt::format("there is no folder '{}'", folders.back().string()));
    }
  }
  return folders;
}

ProcessScales read_scales(JsonField const& scale) {
  auto const& names = process_names;
  scale.expect_keys({names[0], names[1], names[2], names[3], names[4], names[5]});
  ProcessScales scales;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (auto const field = scale.find(std::string(names[i]))) {
      scales.factors[i] = field->number(0.1, 10);
    }
  }
  return scales;
}

PhysicsOptions read_physics(JsonField const& physics, Program program) {
  physics.expect_keys(
      {"msc", "fluctuations", "range_cut", "rayleigh", "hadronic", "cross_section_scale"});
  PhysicsOptions options;
  if (auto const field = physics.find("hadronic")) {
    if (program != Program::shower_g4) field->fail("only shower-g4 has hadronic physics");
    if (!field->is_text(hadronic_list)) field->reject(fmt::format("\"{}\"", hadronic_list));
    options.hadronic = true;
  }
  if (auto const field = physics.find("cross_section_scale")) {
    if (program != Program::shower_sim) field->fail("only shower-sim scales cross sections");
    options.cross_section_scale = read_scales(*field);
  }
  if (auto const field = physics.find("msc")) options.msc = field->boolean();
  if (auto const field = physics.find("fluctuations")) options.fluctuations = field->boolean();
  if (auto const field = physics.find("range_cut")) {
    options.range_cut = field->number(min_range_cut, max_range_cut, "cm");
  }
  if (auto const field = physics.find("rayleigh")) options.rayleigh = field->boolean();
  return options;
}

void read_mode(JsonField const& mode, Program program, RunOptions& options) {
  if (program == Program::shower_g4) {
    for (std::string_view const name : mode_names) {
      if (mode.is_text(name)) mode.fail(fmt::format("\"{}\" is a mode of shower-sim", name));
    }
    std::string_view const name = geant4_mode_names[mode.choice(geant4_mode_names)];
    options.mode = name.starts_with("gpu") ? Mode::gpu : Mode::cpu;
    options.geant4 = name == "g4" ? Geant4Part::all : Geant4Part::rest;
    return;
  }
  for (std::string_view const name : geant4_mode_names) {
    if (!mode.is_text(name)) continue;
    refuse(mode, fmt::format("the Geant4 mode \"{}\" in shower-sim; run shower-g4", name));
  }
  options.mode = static_cast<Mode>(mode.choice(mode_names));
}

void read_options(JsonField const& run, Program program, RunOptions& options) {
  run.expect_keys({"mode", "threads", "device", "precision", "navigator", "track_slots",
                   "primary_batch", "secondary_factor", "streams"});
  if (auto const field = run.find("mode")) read_mode(*field, program, options);
  if (auto const field = run.find("threads")) {
    options.threads = static_cast<int>(field->whole_number(1, 4096));
  }
  if (auto const field = run.find("device")) {
    options.device = static_cast<int>(field->whole_number(0, 1023));
  }
  if (auto const field = run.find("precision")) {
    options.precision = static_cast<Precision>(field->choice(precision_names));
    if (options.precision != Precision::double_precision && options.geant4 == Geant4Part::all) {
      refuse(*field, R"(single precision in mode "g4")");
    }
  }
  if (auto const field = run.find("navigator")) {
    options.navigator = static_cast<Navigator>(field->choice(navigator_names));
  }
  if (auto const field = run.find("track_slots")) {
    options.track_slots = field->whole_number(1, max_primaries);
  }
  if (auto const field = run.find("primary_batch")) {
    options.primary_batch = field->whole_number(1, max_primaries);
  }
  if (auto const field = run.find("secondary_factor")) {
    options.secondary_factor = field->number(0.001, 1000);
  }
  if (auto const field = run.find("streams")) {
    options.streams = static_cast<int>(field->whole_number(1, 64));
  }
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
  Json const document = parse_json(text, display_name(path));
  JsonField const root(document, display_name(path));
  for (char const* const key : {"mode", "threads", "device"}) {
    if (auto const field = root.find(key)) field->fail(R"(this key belongs inside "run")");
  }
  root.expect_keys({"geometry", "allow_folders", "primaries", "field", "physics", "seed", "run",
                    "deposits", "phantom", "dose"});

  Input input;
  input.file = path;
  std::filesystem::path const folder = path.parent_path();
  input.geometry = root.required("geometry").path(folder);
  if (auto const field = root.find("allow_folders")) {
    input.gdml.allowed_folders = read_folders(*field, folder);
  }
  if (auto const field = root.find("physics"))
    input.problem.physics = read_physics(*field, program);
  read_primaries(root.required("primaries"), folder, input.problem);
  if (auto const field = root.find("field")) read_field(*field, folder, input.problem);
  if (auto const field = root.find("seed")) {
    input.problem.seed = field->whole_number(0, std::numeric_limits<std::uint64_t>::max());
  }
  if (program == Program::shower_g4) input.options.geant4 = Geant4Part::all;
  if (auto const field = root.find("run")) read_options(*field, program, input.options);
  if (program == Program::shower_g4) {
    input.gdml.use = input.options.geant4 == Geant4Part::all ? GdmlUse::geant4 : GdmlUse::offload;
  }
  if (auto const field = root.find("phantom"))
    input.problem.phantom = read_phantom_request(*field, path);
  if (auto const field = root.find("deposits"))
    input.problem.deposits = read_deposit_request(*field, folder);
  if (auto const field = root.find("dose")) input.problem.dose = read_dose_request(*field, folder);
  return input;
}

}  // namespace shower
