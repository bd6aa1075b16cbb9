#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "support/json.hpp"

namespace bench::measured {

using Triple = std::array<double, 3>;

inline constexpr char vacuum[] = "G4_Galactic";
inline constexpr char air[] = "G4_AIR";

struct Matter {
  std::map<std::string, double> fractions;  ///< By mass, of elements or of Geant4's materials.
  double density;
  bool is_gas = false;  ///< Whatever its density.
};

/// From a layer's `density`, and its `mass_percent` or else its `material`.
Matter read_matter(JsonNode const& layer);

struct Placed {
  std::string volume;
  Triple position{};
};

/// Builds a GDML file, daughters first: the last volume is the world. Lengths are in cm and angles
/// in degrees. Each method returns the name of what it adds.
class Scene {
 public:
  std::string material(std::string const& name, Matter const& matter);
  std::string box(std::string const& name, std::string const& material, Triple size,
                  std::vector<Placed> const& daughters = {});
  std::string disc(std::string const& name, std::string const& material, double radius,
                   double thickness);
  /// The part of a spherical shell between two angles from the z axis.
  std::string ring(std::string const& name, std::string const& material, double radius,
                   double thickness, double start, double width);

  void set_cuts(std::string const& volume, double electron, double photon);

  std::string gdml() const;

 private:
  std::string add_volume(std::string const& name, std::string const& material,
                         std::string const& solid, std::vector<Placed> const& daughters = {});

  std::string materials_;
  std::string solids_;
  std::string volumes_;
  std::string regions_;
  std::string world_;
};

}  // namespace bench::measured
