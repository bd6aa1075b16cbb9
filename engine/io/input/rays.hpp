#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "geometry/model.hpp"
#include "geometry/navigation/trace.hpp"
#include "geometry/solids/solids.hpp"

namespace shower {

/// Reads one JSON object a line, passing over blank lines and other keys. Directions are as given:
/// of any length but 0.
std::vector<Ray> read_rays(std::filesystem::path const& path);

/// A traced ray as one line of JSON, without the line's end.
std::string format_ray(Ray const& ray, std::vector<Segment> const& segments,
                       model::Detector const& detector, bool with_materials = false);

}  // namespace shower
