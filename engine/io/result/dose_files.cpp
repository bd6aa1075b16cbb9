#include "io/result/dose_files.hpp"

#include <fmt/format.h>

#include "io/files/line_reader.hpp"
#include "io/images/meta_image.hpp"

namespace shower {
namespace {

/// A `.mhd` header has its data beside it, and a `.mha` file holds its own.
std::filesystem::path data_file(std::filesystem::path image) {
  return lower_case(image.extension().string()) == ".mhd" ? image.replace_extension(".raw") : image;
}

/// A viewer lays a phantom's dose over its labels, and puts any other where it is in the world.
std::string placing_of(DoseRequest const& request, model::Detector const& detector,
                       VoxelGrid const& grid) {
  if (!request.box) return detector.phantom->voxels->placing;
  Vec3d const first = (1 / units::mm) * (grid.low + 0.5 * grid.size);
  return fmt::format("Offset = {:.12g} {:.12g} {:.12g}\n", first.x, first.y, first.z);
}

}  // namespace

std::filesystem::path uncertainty_file(std::filesystem::path const& dose_file) {
  return dose_file.parent_path() /
         (dose_file.stem().string() + "-uncertainty" + dose_file.extension().string());
}

std::vector<std::filesystem::path> dose_files(std::filesystem::path const& file) {
  std::vector<std::filesystem::path> files = {file, uncertainty_file(file)};
  if (data_file(file) != file)
    files.insert(files.end(), {data_file(files[0]), data_file(files[1])});
  return files;
}

void write_dose_files(DoseRequest const& request, model::Detector const& detector,
                      Scores const& scores, std::deque<OutputFile>& files) {
  DoseMap const& map = *scores.dose_map;
  auto const write = [&](std::filesystem::path const& image, std::vector<float> const& values,
                         char const* content) {
    std::filesystem::path const data = data_file(image);
    files.emplace_back(image, "dose")
        .write(meta_image_header(
            map.grid, placing_of(request, detector, map.grid),
            fmt::format("showerbench format 1; {} in Gy per primary; {} primaries", content,
                        scores.primaries),
            data == image ? "LOCAL" : data.filename().string()));
    if (data != image) files.emplace_back(data, "dose");
    files.back().write(
        {reinterpret_cast<char const*>(values.data()), values.size() * sizeof(float)});
  };
  write(*request.file, map.dose, "dose");
  write(uncertainty_file(*request.file), map.uncertainty, "standard error of the dose");
}

}  // namespace shower
