#pragma once

#include <G4LogicalVolume.hh>
#include <G4VPhysicalVolume.hh>
#include <map>
#include <vector>

#include "geant4/offload/geometry/daughters.hpp"
#include "geometry/geometry.hpp"

namespace shower::g4 {

/// Placements that the engine must do without, and why.
using Omissions = std::map<G4VPhysicalVolume const*, std::string>;

/// The running Geant4's geometry, with its cuts and sensitive volumes, as the engine takes it.
struct ExportedDetector {
  /// A volume that lacks some of its daughters, so that no track of the engine's may enter it.
  struct Gap {
    std::string cause;
    std::vector<std::size_t> places;  ///< For `daughter_at`, of those that it has.
  };

  model::Detector detector;
  G4VPhysicalVolume* world = nullptr;
  std::vector<G4LogicalVolume*> logical;  ///< By volume. Copies that differ share one.
  std::vector<G4Material*> materials;
  std::map<std::size_t, Gap> gaps;  ///< By volume.
  double skew = 0;                  ///< How far Geant4's worst rotation is from being one.

  [[nodiscard]] Daughter daughter(std::size_t volume, std::size_t place) const {
    auto const gap = gaps.find(volume);
    return daughter_at(*logical[volume], gap == gaps.end() ? place : gap->second.places[place]);
  }
};

/// By the navigator's placement: which daughter of its mother it is.
std::vector<std::uint32_t> places_of(Geometry const& geometry, ExportedDetector const& exported);

/// Reads the closed geometry, and checks the reading against Geant4's navigator. Not while this
/// thread has a track in flight. Throws `InputError`, naming the volume or the solid, if the engine
/// cannot take all of it or has misread it.
ExportedDetector export_detector();

/// The same, but it leaves gaps, and throws only if the engine can take nothing. It checks no
/// geometry twice in a row.
class GeometryReader {
 public:
  ExportedDetector read();

  /// Of the last reading.
  [[nodiscard]] std::size_t fingerprint() const { return fingerprint_; }

 private:
  Omissions misread_;
  std::size_t fingerprint_ = 0;
};

}  // namespace shower::g4
