#include "io/dose_input.hpp"

#include <set>

#include "io/json_values.hpp"
#include "io/line_reader.hpp"
#include "io/meta_image.hpp"
#include "io/primaries_input.hpp"
#include "io/text_file.hpp"

namespace shower {
namespace {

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

}  // namespace

PhantomRequest read_phantom_request(JsonField const& phantom, std::filesystem::path const& input) {
  constexpr std::size_t max_materials = 255;
  constexpr std::size_t max_labels = 1 << 16;
  phantom.expect_keys({"volume", "labels", "materials", "densities"});
  PhantomRequest request{display_name(input),
                         phantom.required("volume").text(),
                         phantom.required("labels").path(input.parent_path()),
                         {}};
  JsonField const materials = phantom.required("materials");
  for (JsonField const& name : materials.items()) request.materials.push_back(name.text());
  auto const& names = request.materials;
  if (names.size() > max_labels || std::set(names.begin(), names.end()).size() > max_materials) {
    materials.fail(
        fmt::format("the limit is {} entries, and {} that differ", max_labels, max_materials));
  }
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
  return {{"volume", request.volume},
          {"labels", request.labels.string()},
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
