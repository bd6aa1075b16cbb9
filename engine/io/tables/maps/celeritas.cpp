/// Celeritas's r-z map, as its `RZMapFieldInputIO.json.cc` reads it.

#include <algorithm>
#include <nlohmann/json.hpp>

#include "io/files/text_file.hpp"
#include "io/json_values.hpp"
#include "io/tables/maps/map_formats.hpp"

namespace shower::tables {
namespace {

constexpr std::size_t max_json_map_bytes = 128 * mebibyte;

struct UnitSystem {
  std::string_view name;
  std::string_view length;
  std::string_view field;
};

/// The first is that of a file which names none. Celeritas deprecates all but the last three.
constexpr std::array<UnitSystem, 8> unit_systems = {{{"tesla", "cm", "T"},
                                                     {"T", "cm", "T"},
                                                     {"gauss", "cm", "G"},
                                                     {"G", "cm", "G"},
                                                     {"native", "cm", "G"},
                                                     {"cgs", "cm", "G"},
                                                     {"si", "m", "T"},
                                                     {"clhep", "mm", "kT"}}};

/// Within limits on what it holds, since a value takes far more memory than its text.
Json parse_map(std::filesystem::path const& path) {
  constexpr std::size_t most_others = 1000;
  std::string const name = display_name(path);
  std::size_t numbers = 0;
  std::size_t others = 0;
  auto const count = [&](int /*depth*/, Json::parse_event_t event, Json& value) {
    ++(event == Json::parse_event_t::value && value.is_number() ? numbers : others);
    if (numbers > 2 * max_map_nodes + most_others || others > most_others) {
      throw InputError("{}: the map is past the limit of {} nodes and {} other items", name,
                       max_map_nodes, most_others);
    }
    return true;
  };
  try {
    return Json::parse(read_text_file(path, max_json_map_bytes), count);
  } catch (Json::exception const& error) {
    std::string_view const message = error.what();
    // After the library's code for the error.
    throw InputError("{}: {:.200}", name, message.substr(message.find("] ") + 2));
  }
}

/// The units of lengths and of fields.
std::pair<Unit const*, Unit const*> json_units(Json const& json, JsonField const& map,
                                               FieldMapKeys const& keys) {
  std::optional<JsonField> const named = map.find("_units");
  std::vector<std::string_view> names;
  for (UnitSystem const& system : unit_systems) names.push_back(system.name);
  UnitSystem const& system = unit_systems[named ? named->one_of(names) : 0];
  auto const choose = [&](Dimension const& dimension, std::string_view own, std::string_view key) {
    if (named && !key.empty() && key != own) {
      named->fail(fmt::format("this means {}, and {} is {}", own, dimension.key, key));
    }
    for (auto const& [name, value] : json.items()) {
      if (named || !key.empty()) break;
      std::string const text = value.is_string() ? value.get<std::string>().substr(0, 1000) : "";
      auto const is_other = [&](Word const& word) {
        Unit const* const unit = dimension.find(word.text);
        return word.text.size() > 1 && unit != nullptr && unit->name != own;
      };
      if (lower_case(name).find("unit") != name.npos ||
          std::ranges::any_of(words_of(text), is_other)) {
        map.fail(fmt::format(R"("{:.40}" leaves the units in doubt; give "_units": cgs, si or )"
                             "clhep, or field.length_unit and field.field_unit",
                             name));
      }
    }
    return dimension.find(key.empty() ? own : key);
  };
  return {choose(lengths, system.length, keys.length_unit),
          choose(fields, system.field, keys.field_unit)};
}

}  // namespace

MapTable read_celeritas(std::filesystem::path const& path, FieldMapKeys const& keys) {
  MapTable table{display_name(path), MapTable::cylindrical};
  JsonField const map(std::make_shared<Json const>(parse_map(path)), table.file);
  Json const& json = map.value();
  auto const axis = [&](std::string const& name) {
    constexpr double farthest = 1e15;
    GridAxis const grid{
        map["min_" + name].number(-farthest, farthest),
        map["max_" + name].number(-farthest, farthest),
        static_cast<std::uint32_t>(map["num_grid_" + name].integer(2, max_map_nodes))};
    if (grid.last <= grid.first) map["max_" + name].expected("above min_" + name);
    return grid;
  };
  GridAxis const r = axis("r");
  GridAxis const z = axis("z");
  std::size_t const nodes = std::size_t{r.nodes} * z.nodes;
  if (nodes > max_map_nodes) {
    map.fail(fmt::format("the map has more than the limit of {} nodes", max_map_nodes));
  }
  auto const component = [&](std::string const& key) -> Json const& {
    JsonField const list = map[key];
    if (!list.value().is_array() || json[key].size() != nodes ||
        !std::ranges::all_of(json[key], &Json::is_number)) {
      list.fail(fmt::format("must be a list of {} numbers, one for each node", nodes));
    }
    return json[key];
  };
  Json const& radial = component("field_r");
  Json const& axial = component("field_z");
  auto const place = [](GridAxis const& grid, std::size_t node) {
    return node + 1 == grid.nodes ? grid.last
                                  : grid.first + static_cast<double>(node) * grid.spacing();
  };
  for (std::size_t i = 0; i < nodes; ++i) {
    table.rows.push_back({{place(r, i % r.nodes), place(z, i / r.nodes), 0, radial[i].get<double>(),
                           0, axial[i].get<double>()},
                          0});
  }
  auto const [length, field] = json_units(json, map, keys);
  table.units = {length, length, nullptr, field, nullptr, field};
  return table;
}

}  // namespace shower::tables
