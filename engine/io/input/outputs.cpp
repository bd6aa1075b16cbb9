#include "geometry/voxels/voxel_grid.hpp"
#include "io/files/line_reader.hpp"
#include "io/input/sections.hpp"

namespace shower {
namespace {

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
  DepositRequest request{deposits["file"].text(), texts_in(deposits, "volumes"),
                         deposits["time"].flag()};
  std::string const ending = lower_case(request.file.extension().string());
  if (ending == ".root" || ending == ".parquet" ||
      (ending == ".gz" && is_hdf5_name(request.file.stem()))) {
    deposits["file"].fail(
        "deposits are written as HDF5 or CSV; name the file .h5, .csv or .csv.gz");
  }
  if (auto const birks = deposits.find("birks"))
    request.birks = birks->value().get<std::map<std::string, double>>();
  return request;
}

GridRequest read_grid(JsonField const& grid) {
  GridRequest request{grid["file"].text(),      vector_in(grid["origin"]), vector_in(grid["axis"]),
                      grid["length"].number(),  grid["radius"].number(),   grid["cells"].value(),
                      texts_in(grid, "volumes")};
  constexpr std::size_t max_cells = 1 << 22;
  if (request.cell_count() > max_cells) {
    grid["cells"].fail(fmt::format("their product is above the limit of {}", max_cells));
  }
  return request;
}

}  // namespace

bool is_hdf5_name(std::filesystem::path const& path) {
  return std::ranges::count(hdf5_endings, lower_case(path.extension().string())) > 0;
}

void read_outputs(JsonField const& root, Problem& problem) {
  if (auto const field = root.find("deposits")) problem.deposits = read_deposits(*field);
  if (auto const field = root.find("shower_grid")) problem.shower_grid = read_grid(*field);
  if (auto const field = root.find("crossings")) {
    problem.crossings = {(*field)["file"].text(), texts_in(*field, "volumes")};
  }
  if (auto const field = root.find("dose")) problem.dose = read_dose(*field);
}

}  // namespace shower
