#include "io/field_input.hpp"

#include "io/field_map_file.hpp"
#include "io/json_values.hpp"
#include "io/tables/units.hpp"

namespace shower {

void read_field(JsonField const& field, std::filesystem::path const& folder, Problem& problem) {
  if (!field.is_object()) {
    problem.field = field.vector(max_field, "T");
    return;
  }
  field.expect_keys({"uniform", "map", "format", "length_unit", "field_unit", "scale", "volumes"});
  auto const uniform = field.find("uniform");
  auto const map = field.find("map");
  if (uniform.has_value() == map.has_value()) field.fail(R"(give either "uniform" or "map")");
  if (auto const scale = field.find("scale")) problem.field_scale = scale->number(-1000, 1000);
  problem.field_volumes = read_volume_names(field);
  if (uniform) {
    for (char const* const key : {"format", "length_unit", "field_unit"}) {
      if (auto const found = field.find(key)) found->fail("is only for a map");
    }
    problem.field = uniform->vector(max_field, "T");
    return;
  }
  problem.field_map_file = map->path(folder);
  problem.field_map_keys = {read_choice(field, "format", field_map_formats()),
                            read_choice(field, "length_unit", tables::lengths.names()),
                            read_choice(field, "field_unit", tables::fields.names())};
  problem.field_map =
      std::make_shared<FieldMap>(read_field_map(problem.field_map_file, problem.field_map_keys));
}

Json describe_field(Problem const& problem) {
  if (!problem.field_map && problem.field_scale == 1 && problem.field_volumes.empty()) {
    return describe(problem.field);
  }
  FieldMapKeys const& keys = problem.field_map_keys;
  Json field = problem.field_map ? Json{{"map", problem.field_map_file.string()},
                                        {"format", or_null(keys.format)},
                                        {"length_unit", or_null(keys.length_unit)},
                                        {"field_unit", or_null(keys.field_unit)}}
                                 : Json{{"uniform", describe(problem.field)}};
  field["scale"] = problem.field_scale;
  field["volumes"] = names_or_null(problem.field_volumes);
  return field;
}

}  // namespace shower
