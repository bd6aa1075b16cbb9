#pragma once

#include <memory>

#include "field/field_map.hpp"
#include "geant4/offload/geometry/exported_detector.hpp"

class G4Field;

namespace shower::g4 {

/// This thread's, or null.
G4Field const* field_in(G4LogicalVolume const& logical);

/// In tesla, at a point in cm.
Vec3d field_at(G4Field const& field, Vec3d point, double time = 0);

/// The engine's field: a map or else a uniform one, which may be 0.
struct FieldModel {
  Vec3d uniform{0, 0, 0};
  std::shared_ptr<FieldMap const> map{};

  bool operator==(FieldModel const&) const = default;

  [[nodiscard]] Vec3d at(Vec3d point) const { return map ? map->view().at(point) : uniform; }
  [[nodiscard]] std::string describe() const;
};

/// What stands for Geant4's field in one volume.
struct FieldMatch {
  FieldModel model{};
  double tolerance = 0;    ///< In tesla. No point that was tried is off by more.
  std::string obstacle{};  ///< If not empty: why nothing does.
};

/// Samples Geant4's fields, and keeps what it has found for as long as that holds.
class FieldSurvey {
 public:
  /// By volume. `given` is the user's map, or null. `fingerprint` is the geometry's.
  std::vector<FieldMatch> const& match(ExportedDetector const& exported, std::size_t fingerprint,
                                       std::shared_ptr<FieldMap const> const& given);

  /// Whether some volume's field is not that of the user's map.
  [[nodiscard]] bool has_overruled_map() const { return has_overruled_map_; }

 private:
  struct Samples {
    G4Field const* field = nullptr;  ///< Of the thread that took them.
    std::vector<Vec3d> values{};  ///< At the volume's points; or one, if it is sure to be uniform.
    std::string obstacle{};

    bool operator==(Samples const& other) const {
      return values == other.values && obstacle == other.obstacle;
    }
  };

  Samples sample(ExportedDetector const& exported, std::size_t volume);
  [[nodiscard]] bool fits(std::size_t volume, FieldModel const& model) const;
  void map_field(model::Detector const& detector, G4Field const& field,
                 std::vector<bool> const& chosen);

  std::size_t fingerprint_ = 0;
  std::vector<std::vector<Vec3d>> points_;
  std::vector<Samples> samples_;
  std::vector<FieldMatch> matches_;
  bool has_overruled_map_ = false;
};

}  // namespace shower::g4
