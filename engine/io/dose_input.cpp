#include "io/dose_input.hpp"

#include <set>

#include "io/json_values.hpp"
#include "io/line_reader.hpp"
#include "io/meta_image.hpp"
#include "io/primaries_input.hpp"
#include "io/text_file.hpp"

namespace shower {
namespace {

constexpr double max_hounsfield = 1e6;

void check_material_count(JsonField const& field, std::vector<std::string> const& names) {
  constexpr std::size_t max_materials = 255;
  constexpr std::size_t most_entries = 1 << 16;
  if (names.size() > most_entries || std::set(names.begin(), names.end()).size() > max_materials) {
    field.fail(
        fmt::format("the limit is {} entries, and {} that differ", most_entries, max_materials));
  }
}

DoseRequest::Box read_dose_box(JsonField const& dose) {
  constexpr double min_size = 1e-6;
  auto const three = [&](char const* key, auto const& read) {
    JsonField const field = dose.required(key);
    if (!field.is_list() || field.items().size() != 3) field.reject("a list of three numbers");
    return Vec3d{read(field.items()[0]), read(field.items()[1]), read(field.items()[2])};
  };
  Vec3d const size =
      three("size", [](auto const& part) { return part.number(min_size, max_position, "cm"); });
  Vec3d const cells = three(
      "cells", [](auto const& part) { return static_cast<double>(part.whole_number(1, 1 << 16)); });
  if (cells.x * cells.y * cells.z > max_voxels) {
    dose.required("cells").fail(fmt::format("their product is above the limit of {}", max_voxels));
  }
  auto const centre = dose.find("centre");
  return {vec3_cast<int>(cells), size,
          centre ? centre->vector(max_position, "cm") : Vec3d{0, 0, 0}};
}

/// The second items of a list of pairs, whose first, in Hounsfield units, rise.
std::vector<std::pair<double, JsonField>> read_hounsfield_rows(JsonField const& rows,
                                                               std::string_view second) {
  std::vector<std::pair<double, JsonField>> read;
  std::string const pair = fmt::format("[Hounsfield units, {}]", second);
  if (!rows.is_list()) rows.reject("a list of rows " + pair);
  for (JsonField const& row : rows.items()) {
    if (!row.is_list() || row.items().size() != 2) row.reject(pair);
    double const place = row.items()[0].number(-max_hounsfield, max_hounsfield);
    if (!read.empty() && place <= read.back().first)
      row.fail("the Hounsfield units must rise from row to row");
    read.emplace_back(place, row.items()[1]);
  }
  return read;
}

void read_ct_request(JsonField const& phantom, PhantomRequest& request) {
  CtCalibration& calibration = request.calibration.emplace();
  if (auto const field = phantom.find("intercept"))
    calibration.intercept = field->number(-max_hounsfield, max_hounsfield);
  auto const tables = phantom.find("calibration");
  if (!tables) return;
  tables->expect_keys({"densities", "materials"});
  if (auto const rows = tables->find("densities")) {
    for (auto const& [place, density] : read_hounsfield_rows(*rows, "g/cm^3"))
      calibration.densities.push_back({place, density.number(0, max_voxel_density, "g/cm^3")});
    if (calibration.densities.size() < 2) rows->reject("two rows or more");
  }
  if (auto const rows = tables->find("materials")) {
    for (auto const& [place, name] : read_hounsfield_rows(*rows, "material")) {
      calibration.starts.push_back(place);
      request.materials.push_back(name.text());
    }
    check_material_count(*rows, request.materials);
  }
}

Json describe_ct(PhantomRequest const& request) {
  CtCalibration const& calibration = request.calibration.value();
  Json densities;
  for (auto const [place, density] : calibration.densities)
    densities.push_back(Json::array({place, density}));
  Json materials;
  for (std::size_t i = 0; i < calibration.starts.size(); ++i)
    materials.push_back(Json::array({calibration.starts[i], request.materials[i]}));
  return {{"volume", request.volume},
          {"hounsfield", request.image.string()},
          {"intercept", or_null(calibration.intercept)},
          {"calibration", {{"densities", densities}, {"materials", materials}}}};
}

}  // namespace

PhantomRequest read_phantom_request(JsonField const& phantom, std::filesystem::path const& input) {
  phantom.expect_keys(
      {"volume", "labels", "materials", "densities", "hounsfield", "intercept", "calibration"});
  PhantomRequest request{display_name(input), phantom.required("volume").text(), {}, {}};
  if (auto const ct = phantom.find("hounsfield")) {
    for (char const* const key : {"labels", "materials", "densities"}) {
      if (auto const field = phantom.find(key))
        field->fail(R"(with "hounsfield", the CT and its "calibration" give these; remove it)");
    }
    request.image = ct->path(input.parent_path());
    read_ct_request(phantom, request);
    return request;
  }
  for (char const* const key : {"intercept", "calibration"}) {
    if (auto const field = phantom.find(key)) field->fail(R"(it needs a CT, in "hounsfield")");
  }
  if (!phantom.find("labels"))
    phantom.fail(R"("labels" is required, or else "hounsfield" for a CT)");
  request.image = phantom.required("labels").path(input.parent_path());
  JsonField const materials = phantom.required("materials");
  for (JsonField const& name : materials.items()) request.materials.push_back(name.text());
  check_material_count(materials, request.materials);
  if (auto const field = phantom.find("densities"))
    request.densities = field->path(input.parent_path());
  return request;
}

DoseRequest read_dose_request(JsonField const& dose, std::filesystem::path const& folder) {
  DoseRequest request;
  std::optional<JsonField> file = dose;
  if (dose.is_object()) {
    dose.expect_keys({"file", "size", "cells", "centre", "curve"});
    file = dose.find("file");
    if (dose.find("size") || dose.find("cells") || dose.find("centre"))
      request.box = read_dose_box(dose);
    if (auto const field = dose.find("curve"))
      request.curve_axis = static_cast<int>(field->choice(axis_names));
  }
  if (file) {
    request.file = file->path(folder);
    std::string const type = lower_case(request.file->extension().string());
    if (type != ".mha" && type != ".mhd") file->reject("a name that ends in .mha or .mhd");
  }
  return request;
}

Json describe(PhantomRequest const& request) {
  if (request.calibration) return describe_ct(request);
  return {{"volume", request.volume},
          {"labels", request.image.string()},
          {"materials", request.materials},
          {"densities", or_null(request.densities)}};
}

Json describe(DoseRequest const& request) {
  Json dose = {{"file", or_null(request.file)},
               {"curve", request.curve_axis ? Json(axis_names[*request.curve_axis]) : Json()}};
  if (auto const& box = request.box) {
    dose.update({{"size", describe(box->size)},
                 {"cells", {box->cells.x, box->cells.y, box->cells.z}},
                 {"centre", describe(box->centre)}});
  }
  return dose;
}

}  // namespace shower
