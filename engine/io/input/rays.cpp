#include "io/input/rays.hpp"

#include <nlohmann/json.hpp>
#include <sstream>

#include "io/files/text_file.hpp"
#include "io/input/keys.hpp"

namespace shower {

std::vector<Ray> read_rays(std::filesystem::path const& path) {
  std::istringstream lines(read_text_file(path, 256 * mebibyte));
  std::vector<Ray> rays;
  std::string line;
  for (std::size_t number = 1; std::getline(lines, line); ++number) {
    if (line.find_first_not_of(" \t\r") == std::string::npos) continue;
    std::string const place = fmt::format("{}:{}", display_name(path), number);
    JsonField const ray = JsonField::parse(line, place, max_json_keys);
    Json const from = keys::checked(keys::point(), ray["origin"]);
    Json const way = keys::checked(keys::any_direction(), ray["direction"]);
    rays.push_back({{from[0], from[1], from[2]}, {way[0], way[1], way[2]}});
  }
  return rays;
}

std::string format_ray(Ray const& ray, std::vector<Segment> const& segments,
                       model::Detector const& detector, bool with_materials) {
  Json line;
  line["origin"] = {ray.position.x, ray.position.y, ray.position.z};
  line["direction"] = {ray.direction.x, ray.direction.y, ray.direction.z};
  Json& list = line["segments"] = Json::array();
  for (auto const& [volume, length] : segments) {
    list.push_back(Json::array({detector.volumes[volume].name, length}));
  }
  if (with_materials) {
    Json& materials = line["materials"] = Json::array();
    for (Segment const& segment : segments) {
      materials.push_back(detector.materials[detector.volumes[segment.volume].material].name);
    }
  }
  return line.dump();
}

}  // namespace shower
