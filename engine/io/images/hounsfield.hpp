#pragma once

#include <vector>

#include "io/images/meta_image.hpp"
#include "materials/material.hpp"
#include "transport/dose_request.hpp"

namespace shower {

/// Turns the values of one CT into matter.
class CtScale {
 public:
  /// `materials` are those of the calibration's `starts`. Throws `InputError` if the image may not
  /// be in Hounsfield units, and warns of values that the calibration does not reach.
  CtScale(MetaImage const& image, CtCalibration const& calibration,
          std::vector<Material> materials);

  [[nodiscard]] std::vector<Material> const& materials() const { return materials_; }

  /// An index of `materials`.
  [[nodiscard]] std::size_t tissue_of(float value) const;
  /// In g/cm^3.
  [[nodiscard]] double density_of(float value) const;

 private:
  [[nodiscard]] double in_hounsfield(float value) const { return slope_ * value + intercept_; }
  void take_default_tissues();
  void warn_of_metal(MetaImage const& image, CtCalibration const& calibration) const;

  double slope_;
  double intercept_;
  std::vector<CtCalibration::Point> curve_;
  std::vector<double> starts_;
  std::vector<Material> materials_;
};

}  // namespace shower
