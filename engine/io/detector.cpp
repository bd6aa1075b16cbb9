#include "io/detector.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "io/density_bins.hpp"
#include "io/gdml.hpp"
#include "io/gdml/catalog.hpp"
#include "io/meta_image.hpp"
#include "physics/physics.hpp"

namespace shower {
namespace {

/// In g/cm^3. Osmium has 22.6, and an image in Hounsfield units or kg/m^3 has far more.
constexpr double max_voxel_density = 30;
/// Over its material's. A thinner voxel gets this much, which keeps every length within a float.
constexpr double min_relative_density = 1e-9;

std::size_t find_box(model::Detector const& detector, PhantomRequest const& request) {
  auto const fail = [&](char const* cause) {
    throw InputError("{}: phantom.volume: '{}' {}", request.source, request.volume, cause);
  };
  std::string const name = gdml::without_address(request.volume);
  auto const count = std::ranges::count(detector.volumes, name, &model::Volume::name);
  if (count == 0) fail("is not a logical volume of the geometry");
  if (count > 1) fail("names several volumes, or one that is placed with several shapes or cuts");
  auto const volume = std::ranges::find(detector.volumes, name, &model::Volume::name);
  if (!std::holds_alternative<model::Box>(detector.solids[volume->solid].shape))
    fail("is not a box");
  if (!volume->daughters.empty()) fail("has daughters, and voxels must fill it alone");
  return volume - detector.volumes.begin();
}

double count_copies(model::Detector const& detector, std::size_t volume) {
  std::vector<double> held(detector.volumes.size());
  held[volume] = 1;
  for (std::size_t mother = volume + 1; mother < held.size(); ++mother) {
    for (auto const& daughter : detector.volumes[mother].daughters)
      held[mother] += held[daughter.volume];
  }
  return held.back();
}

/// A vacuum becomes the thinnest gas that has tables, so that transport in voxels needs no test.
Material with_tables(Material const& material) {
  double const factor = 2 * vacuum_density / material.density;
  return factor > 1 ? compressed(material, factor) : material;
}

/// Returns the material's label. Those of one name share it, so that no face lies between them.
std::uint8_t add_material(model::Phantom& phantom, Material const& material) {
  auto const label = std::ranges::find(phantom.materials, material.name, &Material::name) -
                     phantom.materials.begin();
  if (label == std::ssize(phantom.materials)) phantom.materials.push_back(with_tables(material));
  return static_cast<std::uint8_t>(label);
}

[[noreturn]] void fail_voxel(std::filesystem::path const& path, MetaImage const& image,
                             std::size_t index, std::string_view cause) {
  auto const [x, y, z] = image.grid.voxel_at(index);
  throw InputError("{}: voxel ({}, {}, {}) has the value {:g}, {}", path.string(), x, y, z,
                   image.values[index], cause);
}

/// `labels` is by the values in the file.
model::Voxels read_labels(PhantomRequest const& request, std::vector<std::uint8_t> const& labels,
                          Vec3d half) {
  MetaImage const image = read_meta_image(request.labels);
  Vec3d const reach = -image.grid.low;
  if (max_component(reach - (1 + model::phantom_fit) * half) > 0) {
    throw InputError(
        "{}: its voxels, whose spacing is in mm, span {:g} by {:g} by {:g} cm, and the volume '{}' "
        "only {:g} by {:g} by {:g}",
        request.labels.string(), 2 * reach.x, 2 * reach.y, 2 * reach.z, request.volume, 2 * half.x,
        2 * half.y, 2 * half.z);
  }
  model::Voxels voxels{
      image.grid, std::vector<std::uint8_t>(image.values.size()), {}, image.placing};
  for (std::size_t i = 0; i < image.values.size(); ++i) {
    float const value = image.values[i];
    if (!(value >= 0 && value < static_cast<float>(labels.size())) || value != std::floor(value)) {
      fail_voxel(
          request.labels, image, i,
          fmt::format("which is no index of phantom.materials (0 to {})", labels.size() - 1));
    }
    voxels.labels[i] = labels[static_cast<std::size_t>(value)];
  }
  return voxels;
}

std::vector<float> read_densities(std::filesystem::path const& path, model::Voxels const& voxels,
                                  std::vector<Material> const& materials) {
  MetaImage image = read_meta_image(path);
  VoxelGrid const& grid = voxels.grid;
  if (image.grid.counts != grid.counts ||
      max_component(abs(image.grid.size - grid.size) - model::phantom_fit * grid.size) > 0) {
    throw InputError("{}: its DimSize and ElementSpacing must be those of the labels",
                     path.string());
  }
  for (std::size_t i = 0; i < image.values.size(); ++i) {
    float& density = image.values[i];
    if (!(density >= 0 && density <= max_voxel_density)) {
      fail_voxel(path, image, i,
                 fmt::format("which is no density from 0 to {} g/cm^3", max_voxel_density));
    }
    double const usual = materials[voxels.labels[i]].density;
    bool const is_vacuum = min_relative_density * usual < vacuum_density;
    density = static_cast<float>(
        is_vacuum ? usual : math::max<double>(density, min_relative_density * usual));
  }
  return std::move(image.values);
}

std::vector<double> masses_of(model::Phantom const& phantom, Vec3d half) {
  VoxelGrid const& grid = phantom.voxels->grid;
  std::vector<double> masses(phantom.materials.size());
  for (std::size_t i = 0; i < grid.count(); ++i)
    masses[phantom.voxels->labels[i]] += phantom.density(i);
  for (double& mass : masses) mass *= phantom.copies * grid.voxel_volume();
  double const box = 8 * half.x * half.y * half.z;
  double const spare = box - static_cast<double>(grid.count()) * grid.voxel_volume();
  if (spare > 3 * model::phantom_fit * box) {
    masses[phantom.surrounding] +=
        phantom.copies * spare * phantom.materials[phantom.surrounding].density;
  }
  return masses;
}

}  // namespace

model::Detector read_detector(Input const& input) {
  if (!input.problem.phantom) return read_gdml(input.geometry);
  PhantomRequest const& request = *input.problem.phantom;
  auto [detector, materials] = read_gdml_and_materials(input.geometry, request.materials,
                                                       request.source + ": phantom.materials");
  model::Phantom phantom;
  phantom.volume = find_box(detector, request);
  phantom.copies = count_copies(detector, phantom.volume);
  model::Volume const& volume = detector.volumes[phantom.volume];
  std::vector<std::uint8_t> labels;
  for (Material const& material : materials) labels.push_back(add_material(phantom, material));
  phantom.surrounding = add_material(phantom, detector.materials[volume.material]);

  Vec3d const half = std::get<model::Box>(detector.solids[volume.solid].shape).half;
  model::Voxels voxels = read_labels(request, labels, half);
  if (request.densities) {
    voxels.densities = read_densities(*request.densities, voxels, phantom.materials);
    relabel_by_density(voxels, phantom.materials);
  }
  phantom.voxels = std::make_shared<model::Voxels>(std::move(voxels));
  phantom.masses = masses_of(phantom, half);
  detector.phantom = std::move(phantom);
  return std::move(detector);
}

}  // namespace shower
