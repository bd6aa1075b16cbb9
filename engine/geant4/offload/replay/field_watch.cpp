#include "geant4/offload/replay/field_watch.hpp"

#include <fmt/format.h>

namespace shower::g4 {

bool FieldWatch::agrees(Place const& place, G4ThreeVector const& start, G4ThreeVector const& end,
                        double time) {
  constexpr double spacing = 2 * CLHEP::cm;
  constexpr double margin = 5;  // The tolerance held at the survey's points, and not between them.
  constexpr double least_tesla = 1e-7;
  constexpr int most_warnings = 3;
  if (distrusted_[place.logical->GetInstanceID()]) return false;
  G4Field const* const field = field_in(*place.logical);
  FieldMatch const& match = plan_.fields[place.volume];
  int const count = 1 + static_cast<int>(std::min((end - start).mag() / spacing, 255.0));
  for (int i = 0; i < count; ++i) {
    G4ThreeVector const point = start + (i + 0.5) / count * (end - start);
    Vec3d const in_cm = from_geant4(point, CLHEP::cm);
    Vec3d const theirs = field != nullptr ? field_at(*field, in_cm, time) : Vec3d{0, 0, 0};
    double const difference = norm(theirs - match.model.at(in_cm));
    if (difference <= margin * match.tolerance + least_tesla) continue;
    distrusted_[place.logical->GetInstanceID()] = true;
    if (warnings_++ >= most_warnings) return false;
    G4cout << fmt::format(
                  "showerbench: at ({:.6g}, {:.6g}, {:.6g}) cm the field is {:.3g} T off what was "
                  "sampled, so Geant4 takes over the volume {}",
                  in_cm.x, in_cm.y, in_cm.z, difference, plain_name(place.logical->GetName()))
           << G4endl;
    return false;
  }
  return true;
}

}  // namespace shower::g4
