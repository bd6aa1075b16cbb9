#include <limits>

#include "core/settings.hpp"
#include "io/input/input.hpp"
#include "io/input/keys.hpp"
#include "io/tables/maps/field_map_file.hpp"
#include "io/tables/spectra/spectrum_file.hpp"
#include "io/tables/spectra/spectrum_table.hpp"
#include "io/tables/units.hpp"
#include "transport/run_options.hpp"
#include "transport/scoring/scorer_table.hpp"

namespace shower::keys {
namespace {

using enum Value::Kind;

constexpr double max_position = 1e12;

Value real(double least, double most, std::string_view unit = {}) {
  return {number, least, most, unit};
}
Value count(std::uint64_t least, std::uint64_t most = max_primaries) {
  return {whole, least, most};
}
Value one_of(std::span<std::string_view const> names) {
  return {.kind = choice, .choices = {names.begin(), names.end()}};
}
Value fixed(std::vector<Value> parts) { return {.kind = tuple, .parts = std::move(parts)}; }
Value three(Value const& each) { return fixed({each, each, each}); }
Value list_of(Value const& each, int least = 1) {
  return {.kind = list, .least = least, .parts = {each}};
}
Value or_list(Value const& plain, Value const& listed) {
  return {.kind = either, .parts = {plain, listed}};
}
Value one_or_two(Value const& each) { return or_list(each, fixed({each, each})); }
Value one_or_more(Value const& each) { return or_list(each, list_of(each)); }

Key needed(Key key) { return key.required = true, key; }
Key chosen(Key key) { return key.is_choice = true, key; }
Key with(std::string_view other, Key key) { return key.with = other, key; }
Key without(std::string_view other, Key key) { return key.without = other, key; }
Key short_for(std::string_view other, Key key) { return key.short_for = other, key; }

Json const null;
Json const origin = {0.0, 0.0, 0.0};
Json const defaults = Json::object();

std::vector<Key> source_keys() {
  auto const gun = [](Key key) { return without("file", std::move(key)); };
  auto const spectrum = [](Key key) { return with("spectrum", std::move(key)); };
  Value const energy = real(min_primary_energy, max_primary_energy, "MeV");
  Value const width = real(0, max_position, "cm");
  std::array const isotropic = {std::string_view("isotropic")};
  return {
      needed({"geometry", {path}, "A [GDML file](gdml.md)"}),
      {"allow_folders", one_or_more({path}),
       "Further [folders](gdml.md#several-files) from which the geometry may take entities and "
       "modules"},
      needed({"primaries", {}, "A gun, or a file of events"}),
      gun(needed({"primaries.particle", one_or_more({text}),
                  "`e-`, `e+` or `gamma`; with `physics.hadronic`, any of Geant4's names. A list "
                  "is cycled"})),
      gun(needed({"primaries.energy", energy,
                  "Kinetic; or [a distribution](../guides/sources.md#energies)"})),
      chosen({"primaries.energy.uniform", fixed({energy, energy}), "The lowest and the highest"}),
      chosen({"primaries.energy.log_uniform", fixed({energy, energy}), "Likewise"}),
      chosen({"primaries.energy.normal", fixed({energy, real(0, max_primary_energy, "MeV")}),
              "The mean and the sigma"}),
      chosen({"primaries.energy.spectrum",
              {path},
              "[A spectrum's file](../guides/sources.md#spectra)"}),
      spectrum({"primaries.energy.format", one_of(spectrum_formats()),
                "By default, found from the file", null}),
      spectrum({"primaries.energy.unit", one_of(tables::energies.names()), "If the file names none",
                null}),
      spectrum({"primaries.energy.energies", one_of(tables::energies_names),
                "What its energies are", null}),
      spectrum({"primaries.energy.weights", one_of(tables::weights_names), "What its weights are",
                null}),
      spectrum({"primaries.energy.column", count(1, 1000), "The column of the weights", null}),
      spectrum({"primaries.energy.interpolate",
                {flag},
                "Whether the density is linear between points",
                null}),
      gun({"primaries.position", point(), "A point in the world volume. By default the origin",
           null}),
      gun({"primaries.volume",
           {text},
           "In place of `position`: they start [evenly by mass](../guides/sources.md#a-source-in-a-"
           "volume) in this one"}),
      gun({"primaries.direction", or_list(one_of(isotropic), any_direction()), "Of any length",
           Json{0.0, 0.0, 1.0}}),
      gun({"primaries.per_event", count(1), "Primaries in an event", 1}),
      gun({"primaries.events", count(1), "Times `per_event`, at most 1e12", 1}),
      gun({"primaries.spot",
           {},
           "[Where they start](../guides/sources.md#spot-and-divergence), across the beam"}),
      chosen({"primaries.spot.sigma", one_or_two(width), "Of a normal one. Two are across and up"}),
      chosen({"primaries.spot.radius", width, "Of an even disc"}),
      chosen({"primaries.spot.size", fixed({width, width}),
              "The width and height of an even rectangle"}),
      {"primaries.spot.up", any_direction(), "Which way is up", null},
      gun({"primaries.divergence", one_or_two(real(0, 30, "degrees")),
           "The sigma of the angle in each plane. Two are across and up"}),
      gun({"primaries.cone", {}, "[A cone beam](../guides/sources.md#cones-and-rotation)"}),
      needed({"primaries.cone.half_angle",
              or_list(real(0, 180, "degrees"),
                      fixed({real(0, 89, "degrees"), real(0, 89, "degrees")})),
              "Two, across and up, make it rectangular"}),
      {"primaries.cone.up", any_direction(), "Which way is up", null},
      gun({"primaries.rotation", {}, "A turn of the gun about an axis"}),
      needed({"primaries.rotation.axis", any_direction(), "Of any length"}),
      {"primaries.rotation.centre", point(), "A point on the axis", origin},
      {"primaries.rotation.arc", real(-360, 360, "degrees"), "Anticlockwise", 360.0},
      {"primaries.rotation.views", count(1, 1'000'000), "Equally spaced. By default, any angle",
       null},
      {"primaries.file", {path}, "[HepMC events, or crossings](../guides/events.md)"},
      with("file", {"primaries.events", count(1), "How many of its events. By default, all", null}),
      with("file", {"primaries.passes", count(1), "How many times over", 1}),
      {"primaries.first_event", count(0),
       "Where [this job](../guides/outputs.md#batch-jobs) starts. `events` counts from here", 0}};
}

std::vector<Key> physics_keys() {
  Value const tesla = three(real(-max_field, max_field, "T"));
  std::vector<Key> rows = {
      {"field", tesla,
       "A uniform magnetic field; or [a map, or a field in some volumes](../guides/fields.md)",
       origin},
      without("map", needed({"field.uniform", tesla, "The field"})),
      {"field.map", {path}, "The map's file"},
      with("map",
           {"field.format", one_of(field_map_formats()), "By default, found from the file", null}),
      with("map",
           {"field.length_unit", one_of(tables::lengths.names()), "If the file names none", null}),
      with("map",
           {"field.field_unit", one_of(tables::fields.names()), "If the file names none", null}),
      {"field.scale", real(-1000, 1000), "A factor on the field", 1.0},
      {"field.volumes", one_or_more({text}),
       "Those that it fills, with `*` for any text. By default, the world", null},
      {"physics", {}, "[The models](physics.md)", defaults},
      {"physics.list", one_of(physics_list_names), "`basic` is that of the Celeritas suite",
       physics_list_names[static_cast<int>(PhysicsList::precise)]},
      {"physics.msc", {flag}, "Multiple scattering", true},
      {"physics.fluctuations", {flag}, "Fluctuations of the energy loss", true}};
  for (ActionRow const& row : action_rows) {
    if (row.option.empty()) continue;
    rows.push_back({fmt::format("physics.{}", row.name),
                    {flag},
                    fmt::format("{}. By default, on in `precise` and off in `basic`", row.option),
                    null});
  }
  rows.insert(rows.end(), {{"physics.range_cut", range_cut(),
                            "One production cut for every volume. By default [the file's "
                            "regions](gdml.md#regions-and-cuts), else 0.07",
                            null},
                           {"physics.hadronic", one_of(std::array{hadronic_list}),
                            "Only for [`shower-g4`](../guides/geant4.md)"},
                           {"physics.cross_section_scale",
                            {},
                            "Only for `shower-sim`: to see what a wrong cross section does"}});
  for (ActionRow const& row : action_rows) {
    if (row.is_move()) continue;
    rows.push_back({fmt::format("physics.cross_section_scale.{}", row.geant4_name), real(0.1, 10),
                    fmt::format("The factor on `{}`", row.name)});
  }
  rows.push_back(
      {"seed", count(0, std::numeric_limits<std::uint64_t>::max()), "Of the random numbers", 1});
  return rows;
}

std::vector<Key> run_keys() {
  Value modes = one_of(mode_names);
  modes.choices.insert(modes.choices.end(), geant4_mode_names.begin(), geant4_mode_names.end());
  std::vector<Key> rows = {
      {"run", {}, "How the work is done. A result shows what the engine chose", defaults},
      {"run.mode", modes,
       "By default `cpu`, or in `shower-g4`, `g4`. See [the modes](engine.md#modes)", null},
      {"run.device", count(0, 1023), "The GPU's index among those that CUDA or HIP sees", 0},
      {"run.precision", one_of(precision_names),
       "In [`single`](../guides/precision.md), a CPU and a GPU give other bits",
       precision_names[0]},
      {"run.navigator", one_of(navigator_names),
       "[`surfaces`](../guides/navigators.md) takes no torus and no mesh", navigator_names[0]},
      {"run.ceiling",
       {flag},
       "In the offload modes: ends the engine's particles at birth, to time [the "
       "rest](../guides/geant4.md#the-ceiling)"}};
  for (auto const& [name, least, most, is_whole, meaning] : setting_rows) {
    Value const value =
        is_whole ? count(std::llround(least), std::llround(most)) : real(least, most);
    rows.push_back({fmt::format("run.{}", name), value, std::string(meaning), null});
  }
  return rows;
}

std::vector<Key> output_keys() {
  Value const hounsfield = real(-1e6, 1e6, "HU");
  Value const image{.kind = path, .choices = {".mha", ".mhd"}};
  Value scorers{choice};
  std::string meaning =
      "Only for `shower-sim`: further tallies, under these names in `per_primary`";
  for (ScorerRow const& row : scorer_rows) {
    if (row.name.empty()) continue;
    scorers.choices.push_back(row.name);
    meaning += fmt::format(". `{}` is {}", row.name, row.meaning);
  }
  Value const hdf5{.kind = path, .choices = {hdf5_endings.begin(), hdf5_endings.end()}};
  Value const length = real(1e-6, max_position, "cm");
  return {
      short_for("file", {"deposits", {path}, "[Each event's hits](../guides/outputs.md#hits)"}),
      needed({"deposits.file", {path}, "HDF5 if it ends in `.h5` or `.hdf5`, and else CSV"}),
      {"deposits.volumes", one_or_more({text}),
       "With `*` for any text. By default, those tagged as sensitive", null},
      {"deposits.time", {flag}, "Whether to keep the time of each hit's earliest deposit", false},
      {"deposits.birks",
       {.kind = by_name, .parts = {real(0, 100, "cm/MeV")}},
       "Birks' constants by material, for each hit's light",
       null},
      {"shower_grid",
       {},
       "[Each shower on a cylindrical grid](../guides/outputs.md#showers-on-a-grid)"},
      needed({"shower_grid.file", hdf5, "The file to write"}),
      needed({"shower_grid.origin", point(), "The middle of the cylinder's front"}),
      needed({"shower_grid.axis", any_direction(), "Of any length"}),
      needed({"shower_grid.length", length, "Along the axis"}),
      needed({"shower_grid.radius", length, "Across it"}),
      needed({"shower_grid.cells", three(count(1, 1 << 16)), "In depth, angle and radius"}),
      {"shower_grid.volumes", one_or_more({text}), "Those whose deposits count. By default, all",
       null},
      {"crossings", {}, "[Each particle that enters a volume](../guides/outputs.md#crossings)"},
      needed({"crossings.file", hdf5, "The file to write"}),
      needed({"crossings.volumes", one_or_more({text}), "With `*` for any text"}),
      {"phantom", {}, "[Voxels](../guides/dose.md) in a volume"},
      needed({"phantom.volume", {text}, "The box that they fill"}),
      without("hounsfield",
              needed({"phantom.labels", {path}, "A MetaImage of indices into `materials`"})),
      without("hounsfield", needed({"phantom.materials", list_of({text}), "Their names"})),
      without("hounsfield", {"phantom.densities", {path}, "A MetaImage, in g/cm³", null}),
      {"phantom.hounsfield", {path}, "A CT, as a MetaImage"},
      with("hounsfield", {"phantom.intercept", hounsfield, "Added to the CT's values", null}),
      with("hounsfield",
           {"phantom.calibration", {}, "By default that of Schneider et al. (2000)", defaults}),
      {"phantom.calibration.densities",
       list_of(fixed({hounsfield, real(0, max_voxel_density, "g/cm^3")}), 2), "Rising", null},
      {"phantom.calibration.materials", list_of(fixed({hounsfield, {text}})),
       "Rising: where each begins", null},
      short_for("file", {"dose", image, "[A dose mesh](../guides/dose.md#the-dose-mesh)"}),
      {"dose.file", image, "The MetaImage to write", null},
      {"dose.curve", one_of(axis_names), "The axis of `per_primary.depth_dose`", null},
      {"dose.size", three(length), "Of the mesh. By default it is the phantom's voxels"},
      with("size", needed({"dose.cells", three(count(1, 1 << 16)), "Along each axis"})),
      with("size", {"dose.centre", point(), "In the world", origin}),
      {"scores", list_of(scorers), meaning}};
}

}  // namespace

Value point() { return three(real(-max_position, max_position, "cm")); }

/// Between these bounds the squared length neither overflows nor vanishes.
Value any_direction() { return {direction, 1e-100, 1e100}; }

Value range_cut() { return real(1e-10, 1e10, "cm"); }

std::vector<Key> const& table() {
  static std::vector<Key> const rows = [] {
    std::vector<Key> all;
    for (auto const& part : {source_keys(), physics_keys(), run_keys(), output_keys()}) {
      all.insert(all.end(), part.begin(), part.end());
    }
    return all;
  }();
  return rows;
}

std::vector<Key const*> below(std::string_view parent) {
  std::vector<Key const*> rows;
  for (Key const& key : table()) {
    std::size_t const dot = key.path.rfind('.');
    if (key.path.substr(0, dot == std::string::npos ? 0 : dot) == parent) rows.push_back(&key);
  }
  return rows;
}

}  // namespace shower::keys
