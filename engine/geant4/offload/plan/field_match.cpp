#include "geant4/offload/plan/field_match.hpp"

#include <fmt/format.h>

#include <G4FieldManager.hh>
#include <G4Region.hh>
#include <G4TransportationManager.hh>
#include <G4UniformMagField.hh>
#include <algorithm>

#include "geant4/offload/convert.hpp"
#include "geant4/offload/plan/volume_points.hpp"

namespace shower::g4 {
namespace {

// A model may be off by this share of the strongest field in a volume, and this of that anywhere.
constexpr double share_of_own = 2e-3;
constexpr double share_of_strongest = 1e-4;
constexpr double most_nodes = 1 << 21;

double strongest_of(std::vector<Vec3d> const& values) {
  double most = 0;
  for (Vec3d const value : values) most = std::max(most, norm(value));
  return most;
}

/// With about so many nodes, as far apart along each axis.
std::vector<GridAxis> grid_over(Bounds const& box, bool cylindrical, double nodes) {
  std::vector<GridAxis> axes = {
      {box.low.x, box.high.x}, {box.low.y, box.high.y}, {box.low.z, box.high.z}};
  if (cylindrical) {
    double const radius =
        std::hypot(std::max(-box.low.x, box.high.x), std::max(-box.low.y, box.high.y));
    axes = {{0, radius}, axes.back()};
  }
  double size = 1;
  for (GridAxis const& axis : axes) size *= axis.last - axis.first;
  double const spacing = std::pow(size / nodes, 1.0 / static_cast<double>(axes.size()));
  for (GridAxis& axis : axes) {
    axis.nodes =
        2 + static_cast<std::uint32_t>(std::min((axis.last - axis.first) / spacing, 4096.0));
  }
  return axes;
}

std::shared_ptr<FieldMap const> map_of(G4Field const& field, std::vector<GridAxis> const& axes) {
  // The outermost nodes are read just within the grid, where a field may end or a table be valid.
  auto const place = [](GridAxis const& axis, std::uint32_t node) {
    return axis.first + axis.spacing() * std::clamp<double>(node, 1e-6, axis.nodes - 1 - 1e-6);
  };
  bool const cylindrical = axes.size() == 2;
  std::vector<Vec3d> values;
  for (std::uint32_t x = 0; x < axes[0].nodes; ++x) {
    for (std::uint32_t y = 0; y < (cylindrical ? 1 : axes[1].nodes); ++y) {
      for (std::uint32_t z = 0; z < axes.back().nodes; ++z) {
        Vec3d const value = field_at(
            field, {place(axes[0], x), cylindrical ? 0 : place(axes[1], y), place(axes.back(), z)});
        values.push_back(std::isfinite(norm(value)) ? value : Vec3d{0, 0, 0});
      }
    }
  }
  return std::make_shared<FieldMap>(axes, std::move(values));
}

}  // namespace

G4Field const* field_in(G4LogicalVolume const& logical) {
  G4FieldManager const* manager = logical.GetFieldManager();
  if (manager == nullptr) manager = logical.GetRegion()->GetFieldManager();
  if (manager == nullptr) {
    manager = G4TransportationManager::GetTransportationManager()->GetFieldManager();
  }
  return manager == nullptr ? nullptr : manager->GetDetectorField();
}

Vec3d field_at(G4Field const& field, Vec3d point, double time) {
  double const place[4] = {point.x * CLHEP::cm, point.y * CLHEP::cm, point.z * CLHEP::cm, time};
  double value[G4Field::MAX_NUMBER_OF_COMPONENTS];
  std::fill_n(value, 3, 0.0);
  field.GetFieldValue(place, value);
  return from_geant4({value[0], value[1], value[2]}, CLHEP::tesla);
}

std::string FieldModel::describe() const {
  if (!map)
    return norm(uniform) == 0 ? "no field"
                              : fmt::format("a uniform field of {:.4g} T", norm(uniform));
  FieldMapView const grid = map->view();
  return grid.cylindrical
             ? fmt::format("a field map of {} x {} nodes in r and z", grid.nodes.x, grid.nodes.z)
             : fmt::format("a field map of {} x {} x {} nodes", grid.nodes.x, grid.nodes.y,
                           grid.nodes.z);
}

std::vector<FieldMatch> const& FieldSurvey::match(ExportedDetector const& exported,
                                                  std::size_t fingerprint,
                                                  std::shared_ptr<FieldMap const> const& given) {
  if (fingerprint != fingerprint_) *this = {};
  fingerprint_ = fingerprint;
  std::size_t const count = exported.logical.size();
  std::vector<Samples> samples;
  double strongest = 0;
  for (std::size_t volume = 0; volume < count; ++volume) {
    strongest =
        std::max(strongest, strongest_of(samples.emplace_back(sample(exported, volume)).values));
  }
  if (samples == samples_) return matches_;
  samples_ = std::move(samples);
  matches_.assign(count, {});
  has_overruled_map_ = given && strongest == 0;
  std::map<G4Field const*, std::vector<bool>> varying;
  for (std::size_t volume = 0; volume < count; ++volume) {
    auto const& [field, values, obstacle] = samples_[volume];
    FieldMatch& match = matches_[volume];
    match.tolerance = share_of_own * strongest_of(values) + share_of_strongest * strongest;
    match.obstacle = obstacle;
    if (strongest_of(values) == 0) continue;
    if (given && values.size() > 1 && fits(volume, {.map = given})) {
      match.model.map = given;
      continue;
    }
    has_overruled_map_ = given != nullptr;
    if (std::ranges::count(values, values[0]) == std::ssize(values)) {
      match.model.uniform = values[0];
    } else {
      varying.try_emplace(field, count).first->second[volume] = true;
    }
  }
  for (auto const& [field, chosen] : varying) map_field(exported.detector, *field, chosen);
  return matches_;
}

FieldSurvey::Samples FieldSurvey::sample(ExportedDetector const& exported, std::size_t volume) {
  G4Field const* const field = field_in(*exported.logical[volume]);
  if (field == nullptr) return {};
  if (field->DoesFieldChangeEnergy() || dynamic_cast<G4MagneticField const*>(field) == nullptr) {
    return {.obstacle = "a field that is not purely magnetic"};
  }
  if (typeid(*field) == typeid(G4UniformMagField)) return {field, {field_at(*field, {0, 0, 0})}};
  if (points_.empty()) points_ = points_in(exported.detector, Geometry(exported.detector));
  Samples samples{field};
  for (Vec3d const point : points_[volume]) {
    Vec3d const value = samples.values.emplace_back(field_at(*field, point));
    if (!std::isfinite(norm(value))) return {.obstacle = "a field that is not finite"};
    if (field_at(*field, point, 137 * CLHEP::ns) != value)
      return {.obstacle = "a field that changes with time"};
  }
  return samples;
}

bool FieldSurvey::fits(std::size_t volume, FieldModel const& model) const {
  for (std::size_t i = 0; i < points_[volume].size(); ++i) {
    if (norm(model.at(points_[volume][i]) - samples_[volume].values[i]) >
        matches_[volume].tolerance)
      return false;
  }
  return true;
}

/// Tries finer and finer grids, and takes the first that serves the most volumes.
void FieldSurvey::map_field(model::Detector const& detector, G4Field const& field,
                            std::vector<bool> const& chosen) {
  Bounds const box = bounds_around(detector, Geometry(detector), chosen);
  FieldModel best;
  std::ptrdiff_t most_served = 0;
  std::ptrdiff_t const wanted = std::ranges::count(chosen, true);
  for (double nodes = 512; nodes <= most_nodes && most_served < wanted; nodes *= 8) {
    for (bool const cylindrical : {true, false}) {
      if (most_served == wanted) break;
      FieldModel const model{.map = map_of(field, grid_over(box, cylindrical, nodes))};
      std::ptrdiff_t served = 0;
      for (std::size_t volume = 0; volume < chosen.size(); ++volume) {
        served += chosen[volume] && fits(volume, model) ? 1 : 0;
      }
      if (served > most_served) best = model;
      most_served = std::max(most_served, served);
    }
  }
  for (std::size_t volume = 0; volume < chosen.size(); ++volume) {
    if (!chosen[volume]) continue;
    matches_[volume].model = best;
    if (!fits(volume, best)) matches_[volume].obstacle = "a field that no map follows within 0.2%";
  }
}

}  // namespace shower::g4
