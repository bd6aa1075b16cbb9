#include "io/images/hounsfield.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/error.hpp"
#include "io/images/schneider.hpp"

namespace shower {
namespace {

std::size_t count_between(MetaImage const& image, double low, double high) {
  return std::ranges::count_if(image.values, [&](float value) {
    return image.slope * value >= low && image.slope * value <= high;
  });
}

/// Why an image that states no intercept may not be in Hounsfield units, or null. Scanners store
/// them plus 1024, which puts soft tissue where a CT has only a little dense bone.
char const* doubt_about(MetaImage const& image) {
  constexpr double lowest_air = -1100;  // Padding lies lower.
  constexpr double any = math::infinity<double>;
  std::size_t const count = image.values.size();
  if (image.is_unsigned) return "its values are unsigned, and air has -1000";
  if (count_between(image, 0, 10) == count && count_between(image, 0, 0) < count)
    return "its values, all from 0 to 10, look like labels or densities";
  if (count_between(image, 0, 255) == count && count_between(image, 255, 255) > 0)
    return "its values, from 0 to 255, look like a window's shades of grey";
  bool const has_air_or_fat = count_between(image, lowest_air, -20) > count / 1000;
  if (!has_air_or_fat && count_between(image, 1010, 1100) > count_between(image, 200, any) / 10)
    return "it has no air or fat below 0, and many values just above 1000";
  return nullptr;
}

double density_at(std::vector<CtCalibration::Point> const& curve, double hounsfield) {
  auto const above =
      std::ranges::upper_bound(curve, hounsfield, {}, &CtCalibration::Point::hounsfield);
  if (above == curve.begin()) return curve.front().density;
  if (above == curve.end()) return curve.back().density;
  auto const [start, density] = above[-1];
  return density + (above->density - density) * (hounsfield - start) / (above->hounsfield - start);
}

double intercept_of(MetaImage const& image, CtCalibration const& calibration) {
  auto const bad = std::ranges::find_if_not(image.values, [](float x) { return std::isfinite(x); });
  if (bad != image.values.end())
    image.fail_at(bad - image.values.begin(), "which is no CT number; give padding -1000");
  if (calibration.intercept) return *calibration.intercept;
  if (image.intercept.value_or(0) != 0) return *image.intercept;
  char const* const doubt = doubt_about(image);
  if (doubt == nullptr) return 0;
  throw InputError(
      "{}: this may not be in Hounsfield units: {}. Set phantom.intercept to what must be added, "
      "such as -1024 if water has 1024, or 0",
      image.files.front().string(), doubt);
}

}  // namespace

CtScale::CtScale(MetaImage const& image, CtCalibration const& calibration,
                 std::vector<Material> materials)
    : slope_(image.slope),
      intercept_(intercept_of(image, calibration)),
      curve_(calibration.densities.empty() ? schneider::densities() : calibration.densities),
      starts_(calibration.starts),
      materials_(std::move(materials)) {
  if (starts_.empty()) take_default_tissues();
  warn_of_metal(image, calibration);
}

void CtScale::take_default_tissues() {
  // Each is made at the density of its start, so that air is a gas. Voxels then have their own.
  for (auto [start, recipe] : schneider::tissues()) {
    recipe.density = density_at(schneider::densities(), start);
    starts_.push_back(start);
    materials_.push_back(make_material(recipe));
  }
}

void CtScale::warn_of_metal(MetaImage const& image, CtCalibration const& calibration) const {
  bool const has_own_curve = !calibration.densities.empty();
  double const last = has_own_curve ? curve_.back().hounsfield : schneider::metal_start - 1;
  auto const count =
      std::ranges::count_if(image.values, [&](float value) { return in_hounsfield(value) > last; });
  if (count == 0) return;
  fmt::print(stderr,
             "warning: {}: {} voxels lie above {:g} HU, where the calibration ends, and are taken "
             "as {} of {:g} g/cm^3; phantom.calibration can say what they are\n",
             image.files.front().string(), count, last,
             materials_[tissue_of(std::ranges::max(image.values))].name, curve_.back().density);
}

double CtScale::density_of(float value) const { return density_at(curve_, in_hounsfield(value)); }

std::size_t CtScale::tissue_of(float value) const {
  return std::upper_bound(starts_.begin() + 1, starts_.end(), in_hounsfield(value)) -
         (starts_.begin() + 1);
}

}  // namespace shower
