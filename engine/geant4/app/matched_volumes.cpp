#include "geant4/app/matched_volumes.hpp"

#include <fmt/format.h>

#include <G4Material.hh>
#include <G4PVParameterised.hh>
#include <G4PVPlacement.hh>
#include <G4PVReplica.hh>
#include <G4ReflectedSolid.hh>
#include <G4ReflectionFactory.hh>
#include <map>
#include <stdexcept>
#include <tuple>

#include "geant4/app/copy_solids.hpp"
#include "geant4/offload/convert.hpp"
#include "io/gdml/text/geant4_copy.hpp"

namespace shower::g4 {
namespace {

struct Replication {
  explicit Replication(G4VPhysicalVolume const& physical) {
    bool consumes = false;
    physical.GetReplicationData(axis, count, width, offset, consumes);
  }

  EAxis axis = kUndefined;
  int count = 0;
  double width = 0;
  double offset = 0;
};

/// Geant4 takes every point of a replica's mother to be in some slice.
bool leaves_room(Replication const& replica, model::Solid const& mother) {
  constexpr double rounding = 1 + 1e-6;
  double const span = replica.count * replica.width * rounding;
  if (mother.stands_in) return false;
  if (auto const* box = std::get_if<model::Box>(&mother.shape); box && replica.axis <= kZAxis) {
    return span < 2 * box->half[replica.axis] * CLHEP::cm;
  }
  auto const* const cone = std::get_if<model::Cone>(&mother.shape);
  if (cone == nullptr) return false;
  if (replica.axis == kZAxis) return span < 2 * cone->half_z * CLHEP::cm;
  if (replica.axis == kPhi) return span < (cone->wedge ? cone->wedge->width : CLHEP::twopi);
  bool const is_tube = cone->inner_low == cone->inner_high && cone->outer_low == cone->outer_high;
  return replica.axis == kRho && is_tube &&
         (replica.offset > cone->inner_low * CLHEP::cm * rounding ||
          replica.offset + span < cone->outer_low * CLHEP::cm);
}

G4Transform3D transform_of(model::Transform const& transform) {
  auto const& [x, y, z] = transform.rotation;
  return {G4RotationMatrix(CLHEP::HepRep3x3(x.x, x.y, x.z, y.x, y.y, y.z, z.x, z.y, z.z)),
          to_geant4(transform.translation, CLHEP::cm)};
}

void place_likewise(G4VPhysicalVolume& physical, G4LogicalVolume* logical,
                    G4LogicalVolume* mother) {
  G4String const& name = physical.GetName();
  if (physical.IsParameterised()) {
    new G4PVParameterised(name, logical, mother, kUndefined, physical.GetMultiplicity(),
                          physical.GetParameterisation());
  } else if (physical.IsReplicated()) {
    auto const [axis, count, width, offset] = Replication(physical);
    new G4PVReplica(name, logical, mother, axis, count, width, offset);
  } else {
    new G4PVPlacement(physical.GetRotation(), physical.GetTranslation(), logical, name, mother,
                      false, physical.GetCopyNo());
  }
}

class Matcher {
 public:
  Matcher(model::Detector const& detector, std::vector<bool> const& field_roots)
      : detector_(detector), field_roots_(field_roots) {}

  std::vector<MatchedVolume> match_all(G4LogicalVolume& world) && {
    match(world, detector_.volumes.size() - 1, false, Shape::own);
    return std::move(matched_);
  }

 private:
  enum class Shape {
    own,
    resized,  ///< By a parameterisation, which must not resize the solid's other users.
    engines
  };

  struct Daughter {
    G4VPhysicalVolume* physical;
    G4LogicalVolume* source;
  };

  /// A logical volume as Geant4 read it. Its first use changes it, and later ones copy this.
  struct Source {
    std::vector<Daughter> daughters;
    bool is_taken = false;
  };

  Source& source_of(G4LogicalVolume const& logical) {
    auto const [entry, is_new] = sources_.try_emplace(&logical);
    for (std::size_t i = 0; is_new && i < logical.GetNoDaughters(); ++i) {
      G4VPhysicalVolume* const physical = logical.GetDaughter(i);
      entry->second.daughters.push_back({physical, physical->GetLogicalVolume()});
    }
    return entry->second;
  }

  G4LogicalVolume* match(G4LogicalVolume& original, std::size_t index, bool in_field, Shape shape) {
    in_field = in_field || field_roots_[index];
    G4LogicalVolume*& logical = known_[{&original, index, in_field, shape}];
    if (logical != nullptr) return logical;
    model::Volume const& volume = detector_.volumes[index];
    if (G4Material const* const material = original.GetMaterial();
        material == nullptr || material->GetName() != detector_.materials[volume.material].name) {
      throw std::runtime_error(
          fmt::format("Geant4 and the engine read different materials for '{}'", volume.name));
    }
    Source& source = source_of(original);
    bool const takes = shape == Shape::own && !std::exchange(source.is_taken, true);
    logical = takes ? &original
                    : new G4LogicalVolume(solid_of(original, volume, shape), original.GetMaterial(),
                                          volume.name);
    logical->SetName(volume.name);
    MatchedVolume const mother = matched_.emplace_back(MatchedVolume{logical, index, in_field});

    if (source.daughters.size() == 1 && needs_placements(source.daughters.front(), volume)) {
      if (takes) logical->RemoveDaughter(source.daughters.front().physical);
      place_copies(*source.daughters.front().source, mother, is_mirrored(original));
    } else {
      match_daughters(source.daughters, mother, takes);
    }
    return logical;
  }

  void match_daughters(std::vector<Daughter> const& daughters, MatchedVolume const& mother,
                       bool in_place) {
    model::Volume const& volume = detector_.volumes[mother.index];
    std::size_t copies = 0;
    for (auto const& [physical, source] : daughters) {
      if (daughters.size() > 1 && physical->GetName() == gdml::repeated_placeholder) {
        throw std::runtime_error(fmt::format(
            "Geant4 allows the divided or parameterised '{}' no other daughter", volume.name));
      }
      copies += physical->GetMultiplicity();
    }
    if (copies != volume.daughters.size()) {
      throw std::runtime_error(fmt::format("Geant4 reads {} daughters in '{}', and the engine {}",
                                           copies, volume.name, volume.daughters.size()));
    }
    for (std::size_t i = 0; auto const& [physical, source] : daughters) {
      G4LogicalVolume* const logical =
          match(*source, volume.daughters[i++].volume, mother.in_field,
                physical->IsParameterised() ? Shape::resized : Shape::own);
      if (in_place) {
        physical->SetLogicalVolume(logical);
      } else {
        place_likewise(*physical, logical, mother.logical);
      }
    }
  }

  bool needs_placements(Daughter const& daughter, model::Volume const& mother) {
    G4VPhysicalVolume const& physical = *daughter.physical;
    if (physical.GetName() == gdml::repeated_placeholder) return true;
    if (!physical.IsReplicated()) return false;
    if (!physical.IsParameterised() &&
        leaves_room(Replication(physical), detector_.solids[mother.solid])) {
      return true;
    }
    // One logical volume can stand for copies of several shapes, but not for their divisions.
    bool const differ = std::ranges::any_of(mother.daughters, [&](model::Placement const& copy) {
      return copy.volume != mother.daughters.front().volume;
    });
    auto const& inner = source_of(*daughter.source).daughters;
    return differ && inner.size() == 1 &&
           needs_placements(inner.front(), detector_.volumes[mother.daughters.front().volume]);
  }

  void place_copies(G4LogicalVolume& source, MatchedVolume const& mother, bool mirrored) {
    for (model::Placement const& copy : detector_.volumes[mother.index].daughters) {
      G4Transform3D const transform = transform_of(copy.transform);
      new G4PVPlacement(mirrored ? G4ReflectZ3D() * transform * G4ReflectZ3D() : transform,
                        match(source, copy.volume, mother.in_field, Shape::engines),
                        detector_.volumes[copy.volume].name, mother.logical, false, copy.copy);
    }
  }

  /// The frame of such a volume is the engine's, mirrored in z.
  static bool is_mirrored(G4LogicalVolume& original) {
    return G4ReflectionFactory::Instance()->IsReflected(&original);
  }

  G4VSolid* solid_of(G4LogicalVolume& original, model::Volume const& volume, Shape shape) const {
    if (shape == Shape::own) return original.GetSolid();
    G4VSolid* const solid = shape == Shape::resized
                                ? original.GetSolid()->Clone()
                                : make_copy_solid(detector_.solids[volume.solid]);
    if (solid == nullptr) {
      throw std::runtime_error(fmt::format(
          "Geant4 cannot divide the copies of '{}'; place them one by one", volume.name));
    }
    return is_mirrored(original) ? new G4ReflectedSolid(volume.name, solid, G4ReflectZ3D()) : solid;
  }

  model::Detector const& detector_;
  std::vector<bool> const& field_roots_;
  std::map<G4LogicalVolume const*, Source> sources_;
  std::map<std::tuple<G4LogicalVolume const*, std::size_t, bool, Shape>, G4LogicalVolume*> known_;
  std::vector<MatchedVolume> matched_;
};

}  // namespace

std::vector<MatchedVolume> match_volumes(G4LogicalVolume& world, model::Detector const& detector,
                                         std::vector<bool> const& field_roots) {
  return Matcher(detector, field_roots).match_all(world);
}

}  // namespace shower::g4
