#include "io/detector.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/names.hpp"
#include "io/gdml.hpp"
#include "io/images/density_bins.hpp"
#include "io/images/hounsfield.hpp"
#include "io/images/meta_image.hpp"
#include "physics/physics.hpp"

namespace shower {
namespace {

/// Over its material's. A thinner voxel gets this much, which keeps every length within a float.
constexpr double min_relative_density = 1e-9;

constexpr std::string_view ct_advice = "give a CT in Hounsfield units as phantom.hounsfield";

std::size_t find_box(model::Detector const& detector, PhantomRequest const& request) {
  auto const fail = [&](char const* cause) {
    throw InputError("{}: phantom.volume: '{}' {}", request.source, request.volume, cause);
  };
  std::string const name = without_address(request.volume);
  auto const count = std::ranges::count(detector.volumes, name, &model::Volume::name);
  if (count == 0) fail("is not a logical volume of the geometry");
  if (count > 1) fail("names several volumes, or one that is placed with several shapes or cuts");
  auto const volume = std::ranges::find(detector.volumes, name, &model::Volume::name);
  if (!std::holds_alternative<model::Box>(detector.solids[volume->solid].shape))
    fail("is not a box");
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

void check_fit(MetaImage const& image, std::string const& volume, Vec3d half) {
  Vec3d const reach = -image.grid.low;
  if (max_component(reach - (1 + model::phantom_fit) * half) <= 0) return;
  throw InputError(
      "{}: its voxels, whose spacing is in mm, span {:g} by {:g} by {:g} cm, and the volume '{}' "
      "only {:g} by {:g} by {:g}",
      image.files.front().string(), 2 * reach.x, 2 * reach.y, 2 * reach.z, volume, 2 * half.x,
      2 * half.y, 2 * half.z);
}

/// Indices into a list of `count` materials.
void check_labels(MetaImage const& image, std::size_t count) {
  for (std::size_t i = 0; i < image.values.size(); ++i) {
    float const value = image.values[i];
    if (value >= 0 && value < static_cast<float>(count) && value == std::floor(value)) continue;
    image.fail_at(i, fmt::format("which is no index of phantom.materials (0 to {}); {}", count - 1,
                                 ct_advice));
  }
}

/// The two may store their voxels in different orders.
void check_same_voxels(MetaImage const& image, MetaImage const& labels) {
  VoxelGrid const& grid = labels.grid;
  std::string const name = image.files.front().string();
  if (image.grid.counts != grid.counts ||
      max_component(abs(image.grid.size - grid.size) - model::phantom_fit * grid.size) > 0) {
    throw InputError("{}: its DimSize and ElementSpacing must be those of the labels", name);
  }
  if (image.order == labels.order && !(image.has_offset && labels.has_offset)) return;
  Vec3d const shift = image.centre - labels.centre;
  if (max_component(abs(shift) - 0.1 * grid.size) <= 0) return;
  Vec3d const mm = (1 / units::mm) * shift;
  throw InputError(
      "{}: its Offset and TransformMatrix put it ({:g}, {:g}, {:g}) mm from the labels; resample "
      "it on their voxels, or correct its header",
      name, mm.x, mm.y, mm.z);
}

std::vector<float> densities_of(MetaImage const& image) {
  std::vector<float> densities(image.values.size());
  image.order.for_each_voxel(image.grid, [&](std::size_t from, std::size_t to) {
    double const density = image.slope * image.values[from] + image.intercept.value_or(0);
    if (!(density >= 0 && density <= max_voxel_density)) {
      image.fail_at(from, fmt::format("which is no density from 0 to {} g/cm^3; {}",
                                      max_voxel_density, ct_advice));
    }
    densities[to] = static_cast<float>(density);
  });
  return densities;
}

void fill_from_labels(MetaImage const& image, std::vector<Material> const& materials,
                      model::Phantom& phantom, model::Voxels& voxels) {
  check_labels(image, materials.size());
  std::vector<std::uint8_t> labels;
  for (Material const& material : materials) labels.push_back(add_material(phantom, material));
  image.order.for_each_voxel(image.grid, [&](std::size_t from, std::size_t to) {
    voxels.labels[to] = labels[static_cast<std::size_t>(image.values[from])];
  });
}

/// Only the tissues that occur become materials, since each costs tables.
void fill_from_ct(MetaImage const& image, CtScale const& scale, model::Phantom& phantom,
                  model::Voxels& voxels) {
  std::vector<bool> occurs(scale.materials().size());
  for (float const value : image.values) occurs[scale.tissue_of(value)] = true;
  std::vector<std::uint8_t> labels(occurs.size());
  for (std::size_t tissue = 0; tissue < labels.size(); ++tissue) {
    if (occurs[tissue]) labels[tissue] = add_material(phantom, scale.materials()[tissue]);
  }
  voxels.densities.resize(voxels.labels.size());
  image.order.for_each_voxel(image.grid, [&](std::size_t from, std::size_t to) {
    voxels.labels[to] = labels[scale.tissue_of(image.values[from])];
    voxels.densities[to] = static_cast<float>(scale.density_of(image.values[from]));
  });
}

void raise_thin_voxels(model::Voxels& voxels, std::vector<Material> const& materials) {
  for (std::size_t i = 0; i < voxels.densities.size(); ++i) {
    double const usual = materials[voxels.labels[i]].density;
    double const least = min_relative_density * usual;
    voxels.densities[i] = static_cast<float>(
        least < vacuum_density ? usual : math::max<double>(voxels.densities[i], least));
  }
}

/// Adds the voxels' materials to the phantom, and their files to the detector.
model::Voxels read_voxels(PhantomRequest const& request, std::vector<Material> materials,
                          Vec3d half, model::Phantom& phantom, model::Detector& detector) {
  auto const read = [&](std::filesystem::path const& path) {
    MetaImage image = read_meta_image(path);
    detector.files.insert(detector.files.end(), image.files.begin(), image.files.end());
    return image;
  };
  MetaImage image = read(request.image);
  check_fit(image, request.volume, half);
  model::Voxels voxels{
      image.grid, std::vector<std::uint8_t>(image.values.size()), {}, image.placing, image.order};
  if (request.calibration) {
    fill_from_ct(image, CtScale(image, *request.calibration, std::move(materials)), phantom,
                 voxels);
    return voxels;
  }
  fill_from_labels(image, materials, phantom, voxels);
  if (request.densities) {
    image.values = std::vector<float>();
    MetaImage const densities = read(*request.densities);
    check_same_voxels(densities, image);
    voxels.densities = densities_of(densities);
  }
  return voxels;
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
  if (!input.problem.phantom) return read_gdml(input.geometry, input.gdml);
  PhantomRequest const& request = *input.problem.phantom;
  auto [detector, materials] = read_gdml_and_materials(
      input.geometry, request.materials,
      request.source +
          (request.calibration ? ": phantom.calibration.materials" : ": phantom.materials"),
      input.gdml);
  model::Phantom phantom;
  phantom.volume = find_box(detector, request);
  phantom.copies = count_copies(detector, phantom.volume);
  model::Volume const& volume = detector.volumes[phantom.volume];
  Vec3d const half = std::get<model::Box>(detector.solids[volume.solid].shape).half;
  model::Voxels voxels = read_voxels(request, std::move(materials), half, phantom, detector);
  phantom.surrounding = add_material(phantom, detector.materials[volume.material]);
  if (!voxels.densities.empty()) {
    raise_thin_voxels(voxels, phantom.materials);
    relabel_by_density(voxels, phantom.materials);
  }
  phantom.voxels = std::make_shared<model::Voxels>(std::move(voxels));
  phantom.masses = masses_of(phantom, half);
  detector.phantom = std::move(phantom);
  return std::move(detector);
}

}  // namespace shower
